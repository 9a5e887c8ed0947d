#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

// One --backend: NAME, PATH.so, or LABEL= before either.
struct BackendSpec {
  std::string label;
  std::string source;    // a built-in name or a path
  std::string argument;  // as typed
};

const std::vector<std::string>& builtin_backends();
bool is_path(std::string_view text);  // and so no built-in name
BackendSpec parse_backend(std::string_view text);

// The files that make up a backend.
struct BackendFiles {
  std::vector<std::string> runtime{};  // loaded first, and visible to the rest
  std::vector<std::string> operators;  // the first that has an entry point supplies it
  std::vector<std::string> named{};    // the real paths of those that the user asked to test
  std::map<std::string, std::string> environment{};
  std::map<std::string, std::string> versions{};
  std::string advice{};  // what to try if the files do not load, or show no device
};

// Throws UnusableError, saying what was looked for, where, and what to set.
BackendFiles locate(const BackendSpec& spec);

// The CANN install, behind the custom packages that it and the environment list.
BackendFiles locate_ascend();

// The library of a custom operator package, with the CANN install if there is one.
BackendFiles locate_custom_package(const std::string& library);
bool is_custom_package(const std::string& library);

// Without links; or the path as it is, if it leads nowhere.
std::string real_path(const std::string& path);

}  // namespace opgauge
