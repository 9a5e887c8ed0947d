#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "run/run.h"

namespace opgauge {

// The command line as text, and what it means. A bad value throws InputError, naming its flag.
struct Arguments {
  std::vector<std::string> files;
  std::vector<std::string> cases;
  std::vector<std::string> filters;
  std::vector<std::string> settings;                     // --set KEY=VALUE
  std::map<std::string, std::vector<std::string>> keys;  // flags that are config keys
  std::vector<std::string> backends;
  std::string device = "0";
  std::optional<std::string> threads;
  std::optional<std::string> contract;
  std::optional<std::string> out;
  std::string format = "table";
  std::optional<std::string> soak;
  bool force = false;
  bool resume = false;
  bool shrink = false;
  bool dump = false;

  Selection selection() const;
  std::vector<BackendSpec> backend_specs() const;
  BackendOptions backend_options() const;
  Format output_format() const;
  RunOptions run_options(std::vector<std::string> command) const;
};

}  // namespace opgauge
