#include "analysis/fleet.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "cli/flags.h"
#include "cli/listing.h"
#include "cli/survey.h"
#include "store/run_files.h"
#include "worker/worker.h"

namespace opgauge {
namespace {

ExitCode dispatch(const Arguments& arguments) {
  using enum Arguments::Command;
  switch (arguments.command) {
    case kRun:
      return run(arguments.run_options());
    case kList:
      return list_cases(arguments.plan(), arguments.output_format());
    case kOps:
      list_ops();
      break;
    case kBackends:
      return list_backends(arguments.backend_specs(), arguments.backend_options());
    case kCompare:
      return publish_sheet([&] { return compare_runs(arguments.compare_options()); }, kCompareStem,
                           arguments.sheet_options());
    case kMerge:
      return merge(arguments.merge_options());
    case kFleet:
      return publish_sheet(
          [&] {
            return compare_fleet(arguments.files, arguments.file_encoding(),
                                 arguments.gate_rules({kFleetThreshold}));
          },
          kFleetStem, arguments.sheet_options());
    case kReport:
      for (const std::string& folder : arguments.files)
        rebuild_reports(folder, arguments.file_encoding());
      break;
  }
  return ExitCode::kPassed;
}

ExitCode run_program(int argc, char** argv) {
  try {
    ignore_write_signals();
    if (argc == 2 && std::string_view(argv[1]) == "worker") {
      serve_requests();
      return ExitCode::kPassed;
    }
    const std::optional<Arguments> arguments = read_command_line(argc, argv);
    return arguments ? dispatch(*arguments) : ExitCode::kPassed;
  } catch (const Interrupted& interruption) {
    die_of(interruption.signal);
  } catch (const InputError& error) {
    log_error(error.what());
    return ExitCode::kBadInput;
  } catch (const std::exception& error) {
    log_error(error.what());
    return ExitCode::kUnusable;
  }
}

}  // namespace
}  // namespace opgauge

int main(int argc, char** argv) { return static_cast<int>(opgauge::run_program(argc, argv)); }
