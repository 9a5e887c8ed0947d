#include "base/interrupt.h"
#include "cli/arguments.h"
#include "worker/worker.h"

namespace opgauge {
namespace {

bool dispatch(const Arguments& arguments, Catalogue& catalogue) {
  using enum Arguments::Command;
  switch (arguments.command) {
    case kRun:
      return run(arguments.run_options(catalogue));
    case kList:
      return list_cases(arguments.plan(catalogue), arguments.output_format());
    case kOps:
      list_ops(catalogue, arguments.ops_to_show(catalogue));
      break;
    case kBackends:
      arguments.load_operator_files(catalogue);
      list_backends(arguments.backend_specs(), arguments.backend_options(), catalogue);
      break;
    case kCompare:
      return publish_comparison([&] { return compare_runs(arguments.compare_options()); },
                                kCompareStem, arguments.comparison_output());
    case kMerge:
      return merge_shards(arguments.files, arguments.file_encoding(), arguments.merge_output(),
                          arguments.words, catalogue);
    case kFleet:
      return publish_comparison(
          [&] {
            return compare_fleet(arguments.files, arguments.file_encoding(),
                                 arguments.gate_rules({kFleetThreshold}));
          },
          kFleetStem, arguments.comparison_output());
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
