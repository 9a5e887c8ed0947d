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
  std::vector<std::string> named{};    // those of `operators` that the user asked to test
  std::map<std::string, std::string> environment{};
  std::map<std::string, std::string> versions{};
  std::string advice{};  // what to try if the files do not load, or show no device
};

// Throws UnusableError, saying what was looked for, where, and what to set.
BackendFiles locate(const BackendSpec& spec);

BackendFiles locate_ascend();

}  // namespace opgauge
