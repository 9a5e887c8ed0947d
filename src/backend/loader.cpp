#include "backend/loader.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <filesystem>

#include "base/errors.h"
#include "base/text.h"

namespace opgauge {
namespace {

std::string real_path(const char* path) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::canonical(path, error);
  return error ? path : real.string();
}

std::vector<std::string> mapped_files() {
  std::vector<std::string> files;
  const auto add = [](dl_phdr_info* object, size_t /*size*/, void* list) {
    if (*object->dlpi_name != '\0') {
      static_cast<std::vector<std::string>*>(list)->push_back(real_path(object->dlpi_name));
    }
    return 0;
  };
  dl_iterate_phdr(add, &files);
  return files;
}

// Lazily: vendor libraries refer to optional parts that may not be installed.
void* open_library(const std::string& path, int scope) {
  void* handle = dlopen(path.c_str(), RTLD_LAZY | scope);
  if (handle == nullptr) throw UnusableError(fmt::format("cannot load {}: {}", path, dlerror()));
  return handle;
}

}  // namespace

Loader::Loader(const BackendFiles& files) : files_before_(mapped_files()) {
  for (const std::string& path : files.runtime) runtime_.push_back(open_library(path, RTLD_GLOBAL));
  for (const std::string& path : files.operators) {
    operators_.push_back(open_library(path, RTLD_LOCAL));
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
  for (void* library : runtime_.empty() ? operators_ : runtime_) {
    if (void* call = dlsym(library, name)) return call;
  }
  return nullptr;
}

std::optional<EntryPoint> Loader::find_entry_point(const std::string& symbol) const {
  for (void* library : operators_) {
    void* prepare = dlsym(library, (symbol + "GetWorkspaceSize").c_str());
    void* launch = dlsym(library, symbol.c_str());
    Dl_info owner{};
    if (prepare == nullptr || launch == nullptr || dladdr(launch, &owner) == 0) continue;
    return EntryPoint{prepare, reinterpret_cast<decltype(EntryPoint::launch)>(launch),
                      real_path(owner.dli_fname)};
  }
  return std::nullopt;
}

std::vector<std::string> Loader::loaded_files() const {
  std::vector<std::string> files = mapped_files();
  std::erase_if(files,
                [&](const auto& file) { return std::ranges::count(files_before_, file) > 0; });
  return files;
}

}  // namespace opgauge
