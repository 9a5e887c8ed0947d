#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/compare.h"
#include "run/accept/commands.h"
#include "run/commands.h"
#include "run/replay.h"

namespace opgauge {

// The fields hold the command line as text, and the methods parse it. A bad value throws an
// InputError that names its flag.
struct Arguments {
  enum class Command {
    kRun,
    kAccept,
    kList,
    kOps,
    kConfigs,
    kInit,
    kBackends,
    kCompare,
    kHistory,
    kMerge,
    kFleet,
    kShow,
    kReport,
    kWords
  };
  Command command = Command::kRun;
  // These are all the words, as they were typed.
  std::vector<std::string> words;

  // The files are configs or runs, depending on the command.
  std::vector<std::string> files;
  std::optional<std::string> encoding;
  std::vector<std::string> operator_files;
  std::vector<std::string> plugins;
  std::vector<std::string> data_folders;
  std::vector<std::string> op_names;
  std::optional<std::string> op_info;
  bool battery = false;
  std::vector<std::string> cases;
  std::vector<std::string> filters;
  std::vector<std::string> exclusions;
  std::optional<std::string> rerun_failed;
  std::vector<Selection::Rerun> reruns;
  std::vector<std::string> known_failure_files;
  std::vector<std::string> settings;                     // weight=0.5
  std::map<std::string, std::vector<std::string>> keys;  // dtype: fp16, fp32
  std::optional<std::string> shard;

  std::vector<std::string> backends;
  std::optional<std::string> device;
  std::optional<std::string> threads;
  std::optional<std::string> contract;
  bool allows_linked_ops = false;
  std::optional<std::string> python;
  std::optional<std::string> wrapper;

  std::optional<std::string> gate;
  std::optional<std::string> baseline;
  std::optional<std::string> keep_build;
  std::optional<std::string> threshold;
  std::optional<std::string> max_inconclusive;
  std::optional<std::string> base_backend;
  std::optional<std::string> new_backend;

  std::optional<std::string> out;
  std::string format = "table";
  std::vector<std::string> columns;
  std::vector<std::string> sort;
  bool no_header = false;
  bool quiet = false;
  std::vector<std::string> tags;
  bool fail_fast = false;
  std::optional<std::string> soak;
  std::optional<std::string> order;
  std::optional<std::string> duration;
  bool force = false;
  bool resume = false;
  bool shrink = false;
  bool dump = false;

  Encoding file_encoding() const;
  // Those that take a catalogue add the user's definitions to it.
  std::vector<const Op*> load_operator_files(Catalogue& catalogue) const;
  std::vector<std::string> ops_to_show(Catalogue& catalogue) const;
  Selection selection(Catalogue& catalogue) const;
  Plan plan(Catalogue& catalogue) const;
  std::vector<BackendSpec> backend_specs() const;
  BackendOptions backend_options() const;
  Devices devices() const;
  TableView run_view() const;
  TableView view(Format chosen) const;
  // The failed cases are to run where they ran, unless a flag says otherwise.
  Arguments with_failed_cases(const FailedCases& failed) const;
  RunOptions run_options(Catalogue& catalogue) const;
  AcceptOptions accept_options(const Catalogue& catalogue) const;
  // These are the options of `fleet` for folders of `accept`.
  JoinOptions join_options() const;
  GateRules gate_rules(GateRules defaults = {}) const;
  CompareOptions compare_options() const;
  OutputOptions comparison_output() const;
  OutputOptions merge_output() const;

 private:
  std::optional<Shard> chosen_shard() const;
  std::optional<std::string> folder() const;
  std::map<std::string, std::string> parsed_tags() const;
  std::vector<KnownFailure> known_failures(const Selection& chosen) const;
  EarlierRun earlier_run() const { return force ? EarlierRun::kReplace : EarlierRun::kRefuse; }
};

// There are no arguments if the user only asked for help or the version, which has been printed.
std::optional<Arguments> read_command_line(int argc, char** argv, const Catalogue& catalogue);

}  // namespace opgauge
