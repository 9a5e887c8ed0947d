#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/compare.h"
#include "report/sheet_output.h"
#include "run/run.h"
#include "store/merge.h"

namespace opgauge {

// The command line as text, and what it means. A bad value throws InputError, naming its flag.
struct Arguments {
  enum class Command { kRun, kList, kOps, kBackends, kCompare, kMerge, kFleet, kReport };
  Command command = Command::kRun;
  std::vector<std::string> words;  // all of them, as typed

  std::vector<std::string> files;  // configs, or runs
  std::optional<std::string> encoding;
  std::vector<std::string> cases;
  std::vector<std::string> filters;
  std::vector<std::string> settings;                     // --set KEY=VALUE
  std::map<std::string, std::vector<std::string>> keys;  // flags that are config keys
  std::optional<std::string> shard;

  std::vector<std::string> backends;
  std::string device = "0";
  std::optional<std::string> threads;
  std::optional<std::string> contract;
  bool allows_linked_ops = false;

  std::string gate = "auto";
  std::optional<std::string> threshold;
  std::optional<std::string> max_inconclusive;
  std::optional<std::string> base_backend;
  std::optional<std::string> new_backend;

  std::optional<std::string> out;
  std::string format = "table";
  std::optional<std::string> soak;
  bool force = false;
  bool resume = false;
  bool shrink = false;
  bool dump = false;

  Encoding file_encoding() const;
  Selection selection() const;
  Plan plan() const;
  std::vector<BackendSpec> backend_specs() const;
  BackendOptions backend_options() const;
  Format output_format() const;
  RunOptions run_options() const;
  GateRules gate_rules(GateRules defaults = {}) const;
  CompareOptions compare_options() const;
  SheetOptions sheet_options() const;
  MergeOptions merge_options() const;

 private:
  std::optional<Shard> chosen_shard() const;
  std::optional<std::string> folder() const;
};

}  // namespace opgauge
