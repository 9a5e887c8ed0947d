#include <CLI/CLI.hpp>

#include "base/interrupt.h"
#include "base/log.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "report/listing.h"
#include "report/run_folder.h"
#include "run/survey.h"
#include "run/worker.h"
#include "sweep/keys.h"

namespace opgauge {
namespace {

constexpr const char* kExamples = R"(Examples:
  opgauge run configs/smoke.yaml
  opgauge run --op sinc --shape 1024x1024 --dtype fp16 --format csv
  opgauge run --op lerps --shapes 2^10..2^24 --dtype all --set weight=0,0.3,1
  opgauge run configs/perf.yaml --backend cpu --backend torch --filter 'sinc/*'
  opgauge list configs/perf.yaml

Exit codes: 0 passed; 1 a case failed, or none ran; 2 bad command line or config;
3 the backend or the output cannot be used.)";

// One value each time, so that a file name after it is not swallowed.
void add_repeatable(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                    const std::string& value_name, const std::string& help) {
  command.add_option(flag, values, help)->allow_extra_args(false)->type_name(value_name);
}

void add_optional(CLI::App& command, const std::string& flag, std::optional<std::string>& value,
                  const std::string& value_name, const std::string& help) {
  const auto store = [&value](const std::string& text) { value = text; };
  command.add_option_function<std::string>(flag, store, help)->type_name(value_name);
}

void add_selection_flags(CLI::App& command, Arguments& arguments) {
  const auto key = [&](const std::string& name, const char* value_name, const char* help) {
    add_repeatable(command, "--" + name, arguments.keys[name], value_name, help);
  };
  command.add_option("files", arguments.files, "YAML, JSON or CSV configs; - is standard input");
  key("op", "LIST", "Operators, or all; see 'opgauge ops'");
  key("shape", "SHAPE", "One shape, such as 1024x1024; may be repeated");
  key("shapes", "LIST", "Several shapes, such as 4x2,2^10..2^24");
  key("dtype", "LIST", "Types of the first tensor, or all (default: fp32)");
  key("layout", "LIST", "contiguous, transposed, strided, offset, strides(8,1)+4");
  key("data", "LIST", "uniform(a..b), normal(mean,sigma), ties(x), constant(x), bits, special");
  key("seed", "N", "Seed of the inputs (default: 1)");
  key("mode", "NAME", "check, time or both (default)");
  key("tolerance", "LIST",
      "formula (default), strict, torch, vendor-v1, -v2, -v3, ulp(N), rtol(X)+atol(Y); the first "
      "decides");
  key("cache", "NAME", "cold (default) or warm");
  key("timeout", "SECONDS", "How long one step of a case may take (default: grows with the case)");
  add_repeatable(command, "--set", arguments.settings, "KEY=VALUE",
                 "Any config key, such as weight=0.5 or other.shape=1x8; overrides the files");
  add_repeatable(command, "--case", arguments.cases, "ID", "The one case that an id describes");
  add_repeatable(command, "--filter", arguments.filters, "GLOB", "Keep the case ids that match");
  command.add_option("--format", arguments.format, "table (default), csv or json")
      ->type_name("NAME");
}

void add_backend_flags(CLI::App& command, Arguments& arguments) {
  add_repeatable(command, "--backend", arguments.backends, "[LABEL=]NAME",
                 "cpu, cuda, ascend, torch or PATH.so; may be repeated");
  command.add_option("--device", arguments.device, "Device index (default: 0)")->type_name("N");
  add_optional(command, "--contract", arguments.contract, "NAME",
               "What the backend may not refuse (default: by its SoC name)");
}

void add_run_flags(CLI::App& command, Arguments& arguments) {
  add_optional(command, "--threads", arguments.threads, "N", "Kernel threads on the CPU");
  add_optional(command, "--out", arguments.out, "DIR",
               "The run folder, or none (default: a new one in reports/)");
  command.add_flag("--force", arguments.force, "Overwrite a run in the folder");
  command.add_flag("--resume", arguments.resume, "Finish the run in the folder");
  add_optional(command, "--soak", arguments.soak, "DURATION",
               "Check again on fresh seeds until the time is up, as in 90s or 8h");
  command.add_flag("--shrink", arguments.shrink,
                   "Find the smallest case that fails as each failure does");
  command.add_flag("--dump", arguments.dump,
                   "Write the inputs, result and golden values of each failure as .npy");
}

// CLI11 only says that a word was not expected.
void reject_unknown_words(const CLI::App& app) {
  const std::vector<std::string> words = app.remaining(true);
  if (words.empty()) return;
  const CLI::App* command = app.get_subcommands().empty() ? &app : app.get_subcommands().front();
  std::vector<std::string> known;
  for (const CLI::Option* option : command->get_options()) known.push_back(option->get_name());
  for (const CLI::App* subcommand : command->get_subcommands({})) {
    known.push_back(subcommand->get_name());
  }
  const std::string key = words.front().substr(0, words.front().find('=')).erase(0, 2);
  if (words.front().starts_with("--") && is_key(key)) {
    throw InputError({"command line"},
                     "there is no flag " + quote(words.front()) + "; use --set " + key + "=VALUE");
  }
  const char* what = words.front().starts_with('-') ? "flag" : "word";
  throw InputError({"command line"}, unknown_name(what, words.front(), known).what());
}

ExitCode dispatch(int argc, char** argv) {
  CLI::App app("Checks and times operators behind the aclnn C interface.", "opgauge");
  app.set_version_flag("--version", "opgauge " OPGAUGE_VERSION);
  app.footer(kExamples)->allow_extras()->require_subcommand(0, 1);
  Arguments arguments;
  CLI::App& run_command = *app.add_subcommand("run", "Check and time the cases of a sweep");
  add_selection_flags(run_command, arguments);
  add_backend_flags(run_command, arguments);
  add_run_flags(run_command, arguments);
  CLI::App& list = *app.add_subcommand("list", "Show the cases of a sweep, and run nothing");
  add_selection_flags(list, arguments);
  const CLI::App& ops = *app.add_subcommand("ops", "Show the operators and their arguments");
  CLI::App& backends =
      *app.add_subcommand("backends", "Show which backends work here, and why not");
  add_backend_flags(backends, arguments);
  CLI::App& report =
      *app.add_subcommand("report", "Make a run's report.html, junit.xml and benchmark.json again");
  std::string folder;
  report.add_option("run", folder, "A run folder")->required();

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::kPassed;
  } catch (const CLI::ParseError& error) {
    throw InputError({"command line"}, printable(error.what()) + "; see --help");
  }
  reject_unknown_words(app);
  if (run_command) return run(arguments.run_options({argv, argv + argc}));
  if (list) return list_cases(make_plan(arguments.selection()), arguments.output_format());
  if (backends) return survey_backends(arguments.backend_specs(), arguments.backend_options());
  if (report) {
    rebuild_reports(folder);
    return ExitCode::kPassed;
  }
  if (!ops)
    throw InputError({"command line"}, "say run, list, report, ops or backends; see --help");
  list_ops();
  return ExitCode::kPassed;
}

ExitCode run_program(int argc, char** argv) {
  try {
    ignore_write_signals();
    if (argc != 2 || std::string_view(argv[1]) != "worker") return dispatch(argc, argv);
    serve_requests();
    return ExitCode::kPassed;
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
