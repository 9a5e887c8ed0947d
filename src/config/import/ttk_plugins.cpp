#include "config/import/ttk_plugins.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"
#include "formats/python_source.h"

namespace opgauge {
namespace {

using Style = PythonFunction::Style;

struct Registration {
  // This is the name of a kernel or of an entry point, by the function's style.
  std::string key;
  PythonFunction function;
  bool makes_inputs;
  std::string plugin_path{};
};
using Registrations = std::vector<Registration>;

void for_each_entry(const Node& map,
                    const std::function<void(const std::string&, const Node&)>& visit) {
  if (!map.is_null() && !map.is_map()) throw ParseError("a registration must be a dictionary");
  for (size_t i = 0; i + 1 < map.items.size(); i += 2)
    visit(map.items[i].as_text(), map.items[i + 1]);
}

void add_dictionaries(const std::string& file, const PythonSource& source, Registrations& found) {
  for (const bool makes_inputs : {false, true}) {
    const Node levels = source.literal_called(makes_inputs ? "__input__" : "__golden__");
    for_each_entry(levels, [&](const std::string& level, const Node& functions) {
      // A function of the level e2e stands for a framework's call, which no backend has.
      if (level != "kernel" && level != "aclnn") return;
      for_each_entry(functions, [&](const std::string& key, const Node& name) {
        found.push_back({key, {file, name.as_text(), kStyleNames.parse(level)}, makes_inputs});
      });
    });
  }
}

void add_classes(const std::string& file, const PythonSource& source, Registrations& found) {
  constexpr std::string_view kSuffix = "TestSpec";
  const auto classes = source.classes();
  std::map<std::string, std::string> specs;
  for_each_entry(source.literal_called("__spec__"),
                 [&](const std::string& key, const Node& name) { specs[key] = name.as_text(); });
  for (const auto& [name, body] : classes) {
    const auto is_listed = [&name = name](const auto& spec) { return spec.second == name; };
    if (name.ends_with(kSuffix) && std::ranges::none_of(specs, is_listed))
      specs.emplace(name.substr(0, name.size() - kSuffix.size()), name);
  }
  for (const auto& [key, name] : specs) {
    const Style style = lower(key).starts_with("aclnn") ? Style::kAclnn : Style::kKernel;
    const auto spec = classes.find(name);
    for (const std::string member : {"golden", "customize_inputs"}) {
      // Only Python knows what a class has from elsewhere.
      if (spec == classes.end() || spec->second.has_a_base || spec->second.defines(member))
        found.push_back(
            {key, {file, fmt::format("{}.{}", name, member), style}, member != "golden"});
    }
  }
}

std::set<std::string> plugin_files(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (!fs::is_directory(path, error)) return {path};
  std::set<std::string> files;
  for (fs::recursive_directory_iterator entry(path, error), end; entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.')) entry.disable_recursion_pending();
    if (name.ends_with(".py") && name.find_first_of("._") != 0) files.insert(entry->path());
  }
  if (error)
    throw InputError({"--plugin"}, "cannot read " + printable(path) + ": " + error.message());
  return files;
}

Registrations read_plugins(const std::string& path) {
  Registrations found;
  for (const std::string& file : plugin_files(path)) {
    parse_at({printable(file)}, [&] {
      const PythonSource source(file);
      add_dictionaries(real_path(file), source, found);
      add_classes(real_path(file), source, found);
    });
  }
  if (found.empty()) {
    throw InputError({"--plugin"},
                     printable(path) + " registers nothing in __golden__, __input__ or __spec__");
  }
  for (Registration& each : found) each.plugin_path = path;
  return found;
}

// Such a kernel has the entry point's own tensors, and gives them the same meaning.
bool is_like_its_entry_point(const Op& op, const KernelAlias& kernel) {
  return (op.is_elementwise || !op.is_shipped) && kernel.reads.empty() && kernel.like.empty() &&
         kernel.transposed.empty() && kernel.channels.empty() &&
         std::ranges::count(kernel.inputs, kUnusedTensor) == 0 &&
         std::ranges::any_of(op.arguments, &Argument::is_read);
}

std::optional<KernelAlias> kernel_called(const std::string& name, const Op& op) {
  for (const KernelAlias& kernel : op.kernels) {
    if (is_same_name(kernel.name, name) && kernel.skip_reason.empty()) return kernel;
  }
  return op.kernels.empty() && is_same_name(op.name, name) ? std::optional(KernelAlias{name})
                                                           : std::nullopt;
}

// `parent` is the operator itself, or the one whose in-place form it is.
void attach(const Registration& registration, const Op& parent, Op& op) {
  PythonFunction function = registration.function;
  if (function.style == Style::kKernel) {
    const std::optional<KernelAlias> kernel = kernel_called(registration.key, parent);
    if (!kernel) return;
    if (!is_like_its_entry_point(parent, *kernel)) return void(op.has_unfit_plugin = true);
    function.kernel = *kernel;
  } else if (!is_same_name(registration.key, op.symbol)) {
    return;
  }
  std::vector<PythonFunction>& functions =
      registration.makes_inputs ? op.input_functions : op.goldens;
  std::erase_if(functions,
                [](const PythonFunction& each) { return each.style == Style::kKeywords; });
  for (const PythonFunction& other : functions) {
    if (other.style != function.style || other.kernel.name != function.kernel.name) continue;
    if (other.file == function.file) return;
    throw InputError({"--plugin"}, fmt::format("both {} and {} register {}", printable(other.file),
                                               printable(function.file), quote(registration.key)));
  }
  op.definition_hash += hash_text(hash_python_file(function.file), function.name);
  functions.push_back(std::move(function));
  if (std::ranges::count(op.plugins, registration.plugin_path) == 0)
    op.plugins.push_back(registration.plugin_path);
}

}  // namespace

void add_plugins(const std::vector<std::string>& paths, Catalogue& catalogue) {
  constexpr std::string_view kInPlace = "inplace_";
  for (const std::string& path : paths) {
    const Registrations registrations = read_plugins(path);
    catalogue.amend([&](Op& op) {
      const Op* parent =
          op.name.starts_with(kInPlace) ? catalogue.find(op.name.substr(kInPlace.size())) : nullptr;
      for (const Registration& each : registrations)
        attach(each, parent != nullptr && parent->in_place ? *parent : op, op);
    });
  }
}

}  // namespace opgauge
