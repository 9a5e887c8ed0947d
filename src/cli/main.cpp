#include "analysis/history.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "cli/arguments.h"
#include "worker/worker.h"

namespace opgauge {
namespace {

bool rerun(const Arguments& arguments, Catalogue& catalogue) {
  const FailedCases failed =
      read_failed_cases(arguments.rerun_failed.value(), arguments.file_encoding());
  if (!failed.cases.empty()) return run(arguments.with_failed_cases(failed).run_options(catalogue));
  if (failed.run_passed)
    log_info("that run passed, and has no failed case to run again");
  else
    log_error("that run did not pass, but it has no failed case; repeat its whole command");
  return failed.run_passed;
}

bool dispatch(const Arguments& arguments, Catalogue& catalogue) {
  using enum Arguments::Command;
  if (arguments.quiet) silence_info();
  switch (arguments.command) {
    case kRun:
      return arguments.rerun_failed ? rerun(arguments, catalogue)
                                    : run(arguments.run_options(catalogue));
    case kAccept:
      return accept_cards(arguments.accept_options(catalogue));
    case kList:
      return list_cases(arguments.plan(catalogue), arguments.run_view());
    case kOps:
      list_ops(catalogue, arguments.ops_to_show(catalogue));
      break;
    case kConfigs:
      list_configs();
      break;
    case kInit:
      write_first_config({arguments.files.front(), arguments.op_info, arguments.file_encoding()},
                         arguments.out, arguments.force);
      break;
    case kBackends:
      arguments.load_operator_files(catalogue);
      list_backends(arguments.backend_specs(), arguments.backend_options(),
                    arguments.devices().listed, catalogue);
      break;
    case kCompare:
      return publish_comparison([&] { return compare_runs(arguments.compare_options()); },
                                kCompareStem, arguments.comparison_output());
    case kHistory:
      return publish_comparison(
          [&] {
            return find_changes(
                read_history(arguments.files, arguments.filters, arguments.file_encoding()),
                arguments.gate_rules().threshold);
          },
          kHistoryStem, arguments.comparison_output());
    case kMerge:
      return merge_shards(arguments.files, arguments.file_encoding(), arguments.merge_output(),
                          arguments.words, catalogue);
    case kFleet:
      if (are_acceptances(arguments.files)) return join_acceptances(arguments.join_options());
      return publish_comparison(
          [&] {
            return compare_fleet(arguments.files, arguments.file_encoding(),
                                 arguments.gate_rules({kFleetThreshold}));
          },
          kFleetStem, arguments.comparison_output());
    case kShow:
      show_runs(arguments.files, arguments.filters, arguments.file_encoding(),
                arguments.run_view());
      break;
    case kWords:
      list_words(arguments.files.front(), catalogue);
      break;
    case kReport:
      for (const std::string& folder : arguments.files)
        rebuild_reports(folder, arguments.file_encoding());
      break;
  }
  return true;
}

bool run_program(int argc, char** argv) {
  ignore_write_signals();
  if (argc == 2 && std::string_view(argv[1]) == "worker") {
    serve_requests();
    return true;
  }
  Catalogue catalogue = Catalogue::shipped();
  const std::optional<Arguments> arguments = read_command_line(argc, argv, catalogue);
  return !arguments || dispatch(*arguments, catalogue);
}

}  // namespace
}  // namespace opgauge

int main(int argc, char** argv) {
  return opgauge::run_for_exit_code([&] { return opgauge::run_program(argc, argv); });
}
