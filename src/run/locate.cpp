#include "run/locate.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/installation.h"
#include "base/names.h"
#include "base/text.h"

namespace opgauge {
namespace {

namespace fs = std::filesystem;

struct Shipped {
  std::string how_to_build;
  std::string advice;
};

const std::map<std::string, Shipped>& shipped_libraries() {
  static const std::map<std::string, Shipped> libraries = {
      {"cpu", {"run scripts/build.sh", ""}},
      {"cuda", {"put nvcc on PATH (or set CUDACXX) and run scripts/build.sh cuda", ""}},
      {"torch",
       {"run scripts/build.sh torch",
        "it needs the libtorch that it was built with; add that folder to LD_LIBRARY_PATH"}}};
  return libraries;
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

}  // namespace

const std::vector<std::string>& builtin_backends() {
  static const std::vector<std::string> names = {"cpu", "cuda", "ascend", "torch"};
  return names;
}

BackendSpec parse_backend(std::string_view text) {
  BackendSpec spec{printable(text), std::string(text), std::string(text)};
  const size_t equals = text.find('=');
  if (equals != std::string_view::npos && equals < text.find('/')) {
    spec.label = printable(trim(text.substr(0, equals)));
    spec.source = text.substr(equals + 1);
    if (spec.label.empty()) throw ParseError(quote(text) + " has no label before the '='");
  }
  if (is_path(spec.source)) return spec;
  if (std::ranges::count(builtin_backends(), lower(spec.source)) == 0) {
    throw unknown_name("backend", spec.source, builtin_backends());
  }
  spec.source = lower(spec.source);
  if (equals == std::string_view::npos) spec.label = spec.source;
  return spec;
}

BackendFiles locate(const BackendSpec& spec) {
  if (spec.source == "ascend") return locate_ascend();
  if (is_path(spec.source)) {
    const fs::path path = fs::absolute(spec.source);
    if (!is_file(path)) throw UnusableError("there is no file " + printable(path.string()));
    const std::string real = real_path(path);
    BackendFiles files{.operators = {path}};
    if (is_custom_package(path) || is_custom_package(real)) files = locate_custom_package(path);
    files.named = {real};
    return files;
  }
  const Shipped& shipped = shipped_libraries().at(spec.source);
  const fs::path folder = installation_root() / "lib";
  const std::string file = "libaclnn_" + spec.source + ".so";
  if (!is_file(folder / file)) {
    throw UnusableError(fmt::format("{} is not in {}; to build it, {}", file,
                                    printable(folder.string()), shipped.how_to_build));
  }
  return {.operators = {folder / file}, .advice = shipped.advice};
}

bool is_path(std::string_view text) {
  return text.find('/') != std::string_view::npos || text.find(".so") != std::string_view::npos;
}

}  // namespace opgauge
