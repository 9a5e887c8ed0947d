#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "config/init/init.h"
#include "config/plan.h"
#include "model/shard.h"
#include "run/baseline.h"
#include "run/outputs.h"
#include "run/remote_backend.h"

// The command line calls these functions. A command that has a verdict returns whether it passed.
namespace opgauge {

// Only this function decides the exit code. An error that the command throws is logged, and an
// interrupted command dies of its signal.
int run_for_exit_code(const std::function<bool()>& command);

// A command throws this if its output has already said what cannot be used.
struct ReportedAsUnusable : std::exception {};

// kAuto gates what look like builds of one library: two paths, or backends of one kind of SoC.
// A peer such as PyTorch is then shown beside the builds, but is not gated.
enum class Gating { kAuto, kOn, kOff };
inline constexpr EnumNames<Gating, 3> kGatingNames{"gate", {"auto", "on", "off"}};

struct RunOptions {
  const Catalogue& catalogue;
  Selection selection;
  std::optional<Shard> shard;
  // A run has at least one backend.
  std::vector<BackendSpec> backends;
  BackendOptions backend_options;
  Devices devices;
  Gating gating = Gating::kAuto;
  GateRules rules;
  OutputOptions output;
  std::optional<double> soak_seconds;
  bool shrink = false;
  bool dump = false;
  bool fails_fast = false;
  std::optional<BaselineOptions> baseline;
  // The run folder keeps at most this much of the libraries.
  double kept_bytes = 0;
  std::vector<KnownFailure> known_failures;
  std::map<std::string, std::string> tags;
  std::vector<std::string> command;
};

bool run(const RunOptions& options);

// The log says how much of the plan was left out, and ends with `hint`. If no case remains, an
// error is logged and the result is false.
bool report_plan(const Plan& plan, std::string_view hint = "");

// As a table, the list is one id a line.
bool list_cases(const Plan& plan, const TableView& view);

// A name shows a definition. A glob shows a line for each operator that it matches.
void list_ops(const Catalogue& catalogue, const std::vector<std::string>& names);

void list_configs();

// With no `out`, the config goes to standard output.
void write_first_config(const InitSource& source, const std::optional<std::string>& out,
                        bool overwrites);

// The backends are opened only if the selection depends on what they have. With none, it is made
// for the default backend.
Plan plan_for(const Selection& selection, const Catalogue& catalogue,
              const std::vector<BackendSpec>& backends, const BackendOptions& options);

// Each backend is opened, to say what it is or why it cannot be used. If none is named, the
// built-in ones are tried. A named one that cannot be used throws ReportedAsUnusable at the end.
void list_backends(const std::vector<BackendSpec>& named, const BackendOptions& options,
                   const std::vector<int>& devices, const Catalogue& catalogue);

// This prints the words that a shell may complete: ops, dtypes, keys or columns.
void list_words(const std::string& kind, const Catalogue& catalogue);

// The rows of stored runs are printed as a live run prints its own.
void show_runs(const std::vector<std::string>& paths, const std::vector<std::string>& filters,
               const Encoding& encoding, TableView view);

// `output` must name a folder. InputError is thrown, with nothing written, unless the shards are
// exactly the parts of one run and have all finished.
bool merge_shards(const std::vector<std::string>& paths, const Encoding& encoding,
                  const OutputOptions& output, const std::vector<std::string>& command,
                  const Catalogue& catalogue);

// benchmark.json, junit.xml and report.html are made again from results.csv and run.json.
void rebuild_reports(const std::filesystem::path& folder, const Encoding& encoding);

// The comparison is made and printed. The folder that `options` may name also gets STEM.html,
// STEM.csv and STEM.md. If this throws, no file that it wrote or was to replace says "Passed".
bool publish_comparison(const std::function<ComparisonTable()>& make, const std::string& stem,
                        const OutputOptions& options);
inline constexpr const char* kCompareStem = "compare";
inline constexpr const char* kFleetStem = "fleet";
inline constexpr const char* kHistoryStem = "history";

// `stem` is a path without an extension. If one of its three files exists, InputError is thrown.
void require_no_comparison(const std::string& stem);
void write_comparison(const ComparisonTable& table, const std::string& stem);

// The files that `compare`, `fleet` and `history` wrote are removed, but no other file of the same
// name is.
void remove_comparisons(const std::filesystem::path& folder);

}  // namespace opgauge
