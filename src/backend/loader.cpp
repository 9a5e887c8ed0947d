#include "backend/loader.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <algorithm>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"

namespace opgauge {
namespace {

std::vector<std::string> mapped_files() {
  std::vector<std::string> files;
  const auto add = [](dl_phdr_info* object, size_t /*size*/, void* list) {
    if (*object->dlpi_name != '\0')
      static_cast<std::vector<std::string>*>(list)->emplace_back(object->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &files);
  return files;
}

// Binding is lazy, since vendor libraries refer to optional parts that may not be installed.
void* open_library(const std::string& path, int scope) {
  void* handle = dlopen(path.c_str(), RTLD_LAZY | scope);
  if (handle == nullptr) throw UnusableError(fmt::format("cannot load {}: {}", path, dlerror()));
  return handle;
}

std::string file_holding(void* code) {
  Dl_info owner{};
  return dladdr(code, &owner) != 0 ? real_path(owner.dli_fname) : "";
}

}  // namespace

Loader::Loader(const BackendFiles& files) : files_before_(mapped_files()) {
  for (const std::string& path : files.runtime) {
    runtime_.push_back({open_library(path, RTLD_GLOBAL), real_path(path)});
  }
  for (const std::string& path : files.operators) {
    const std::string file = real_path(path);
    try {
      operators_.push_back({open_library(path, RTLD_LOCAL), file, is_custom_package(path)});
    } catch (const UnusableError& error) {
      if (!is_custom_package(path) || std::ranges::count(files.named, file) > 0) throw;
      warnings_.push_back(fmt::format("{}; going on without this custom package", error.what()));
    }
  }
#define OPGAUGE_FIND(name) api_.name = reinterpret_cast<decltype(api_.name)>(find_call(#name));
  OPGAUGE_REQUIRED_CALLS(OPGAUGE_FIND)
  OPGAUGE_OPTIONAL_CALLS(OPGAUGE_FIND)
#undef OPGAUGE_FIND
#define OPGAUGE_NAME(name) #name,
  for (const char* name : {OPGAUGE_REQUIRED_CALLS(OPGAUGE_NAME)}) {
    if (find_call(name) != nullptr) continue;
    throw UnusableError(fmt::format(
        "{} is not in {} or the libraries that it links to; link it to an aclnn runtime", name,
        join(files.runtime.empty() ? files.operators : files.runtime, ", ")));
  }
#undef OPGAUGE_NAME
}

void* Loader::find_call(const char* name) const {
  for (const Library& library : runtime_.empty() ? operators_ : runtime_) {
    if (void* call = dlsym(library.handle, name)) return call;
  }
  return nullptr;
}

// A custom package may keep its code in further libraries beside the first.
bool Loader::Library::owns(const std::filesystem::path& other) const {
  return other == file || (is_package && other.parent_path() == file.parent_path());
}

// dlsym also answers for the libraries that one links to. Custom packages link to the built-in
// operators, so such an answer would hide every later package.
std::optional<EntryPoint> Loader::find_entry_point(const std::string& symbol) const {
  std::optional<EntryPoint> linked;
  for (const Library& library : operators_) {
    void* prepare = dlsym(library.handle, (symbol + "GetWorkspaceSize").c_str());
    void* launch = dlsym(library.handle, symbol.c_str());
    if (prepare == nullptr || launch == nullptr) continue;
    const std::string first = file_holding(prepare);
    const std::string second = file_holding(launch);
    EntryPoint entry{prepare, reinterpret_cast<decltype(EntryPoint::launch)>(launch),
                     library.owns(first) && second != library.file ? first : second};
    if (library.owns(entry.file)) return entry;
    if (!linked) linked = entry;
  }
  return linked;
}

std::vector<std::string> Loader::loaded_files() const {
  std::vector<std::string> files = mapped_files();
  std::erase_if(files,
                [&](const auto& file) { return std::ranges::count(files_before_, file) > 0; });
  return files;
}

}  // namespace opgauge
