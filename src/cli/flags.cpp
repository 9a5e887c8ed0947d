#include <CLI/CLI.hpp>

#include "base/text.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "config/keys.h"

namespace opgauge {
namespace {

constexpr const char* kExamples = R"(Examples:
  opgauge run smoke
  opgauge run --op sinc --shape 1024x1024 --dtype fp16 --format csv
  opgauge compare last-night tonight
  opgauge accept --backend ascend
  opgauge run --help

Exit codes:
  0  Passed
  1  A failure, a regression, or no case ran
  2  A bad command line or input
  3  The backend or the output cannot be used)";

constexpr const char* kRunExamples = R"(
  opgauge run conformance invalid-calls --backend ascend --device all
  opgauge run --op sinc --shape 1024x1024 --dtype fp16 --format csv
  opgauge run --op lerps --shapes 2^10..2^24 --dtype all --set weight=0,0.3,1
  opgauge run perf --backend cpu --backend torch --filter 'sinc/*'
  opgauge run --op gelu --battery --backend torch
  opgauge run --operators soft_clip.yaml --backend libsoft_clip.so
  opgauge run gate --backend old.so --backend new.so
  opgauge run gate --baseline last-night --tag commit=3f2a --out tonight)";

constexpr const char* kCompareExamples = R"(
  opgauge compare last-night tonight --threshold 10% --out tonight
  opgauge compare runs/2027-01-* tonight
  opgauge compare baseline.csv tonight --format markdown
  opgauge compare run-of-two-builds --format csv)";

// The help lists the flags that are added next under this heading.
void start_group(CLI::App& command, const char* heading) {
  command.option_defaults()->group(heading);
}

// The flag takes one value each time. If it were bound to a vector, it would swallow a file name
// and split "[4,2]".
void add_repeatable(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                    const std::string& value_name, const std::string& help) {
  const auto store = [&values](const std::string& text) { values.push_back(text); };
  command.add_option(flag)->description(help)->take_all()->each(store)->type_name(value_name);
}

void add_optional(CLI::App& command, const std::string& flag, std::optional<std::string>& value,
                  const std::string& value_name, const std::string& help) {
  const auto store = [&value](const std::string& text) { value = text; };
  command.add_option_function<std::string>(flag, store, help)->type_name(value_name);
}

void add_view_flags(CLI::App& command, Arguments& arguments,
                    const char* formats = "table (default), csv, json, jsonl or markdown") {
  start_group(command, "Standard output");
  command.add_option("--format", arguments.format, formats)->type_name("NAME");
  add_repeatable(command, "--columns", arguments.columns, "LIST",
                 "Print these columns, such as case_id,median_us; all means the usual ones");
  add_repeatable(command, "--sort", arguments.sort, "LIST",
                 "Sort by these columns; -median_us puts the largest first");
  command.add_flag("--no-header", arguments.no_header, "Print no line of column names");
  command.add_flag("--quiet", arguments.quiet, "Print no progress and no summary");
}

void add_filter_flag(CLI::App& command, Arguments& arguments) {
  add_repeatable(command, "--filter", arguments.filters, "PATTERN",
                 "Keep the cases whose id or name has this part, or matches this glob");
}

void add_encoding_flag(CLI::App& command, Arguments& arguments, const std::string& files) {
  add_optional(command, "--encoding", arguments.encoding, "NAME",
               "Of " + files + ", such as gbk or windows-1252 (default: UTF-8)");
}

void add_operators_flag(CLI::App& command, Arguments& arguments) {
  add_repeatable(command, "--operators", arguments.operator_files, "FILE",
                 "Definitions of your own operators, or their header or package; may be repeated");
}

void add_selection_flags(CLI::App& command, Arguments& arguments) {
  const auto key = [&](const std::string& name, const char* value_name, const char* help) {
    add_repeatable(command, "--" + name, arguments.keys[name], value_name, help);
  };
  start_group(command, "Files");
  command.add_option(
      "files", arguments.files,
      "Configs, or TTK or ATK case files; see 'opgauge configs'; - is standard input");
  add_encoding_flag(command, arguments, "the files");
  add_operators_flag(command, arguments);
  add_repeatable(command, "--plugin", arguments.plugins, "LIST",
                 "TTK's golden and input plug-ins: .py files, or folders of them");
  add_optional(command, "--python", arguments.python, "PATH",
               "The interpreter for golden models and plug-ins (default: python3)");
  add_repeatable(command, "--data-dir", arguments.data_folders, "DIR",
                 "Look here first for each file(PATH) of a flag or a case id");
  start_group(command, "Cases");
  key("op", "LIST", "Operators, all or tuned; see 'opgauge ops'");
  command.add_flag("--battery", arguments.battery,
                   "Derive the cases from each operator's definition, so no shape is needed");
  key("shape", "SHAPE", "One shape, such as 1024x1024; may be repeated");
  key("shapes", "LIST", "Several shapes, such as 4x2,2^10..2^24");
  key("dtype", "LIST", "Types of the first tensor, or all (default: fp32)");
  key("layout", "LIST", "contiguous, transposed, strided, offset, strides(8,1)+4");
  key("data", "LIST",
      "uniform(a..b), truncated(a..b), decades(a..b), normal(mean,sigma), ties(x), constant(x), "
      "bits, special or encodings, which +plant(x,y) may follow; values(1,2,3); file(PATH)");
  key("seed", "N", "Seed of the inputs (default: 1)");
  key("mode", "NAME", "check, time or both (default)");
  key("tolerance", "LIST",
      "formula (default), strict, native, torch, vendor-v1, -v2, -v3, ulp(N), "
      "rtol(X)+atol(Y)+ptol(P); the first decides");
  key("cache", "NAME", "cold (default) or warm");
  key("timeout", "SECONDS", "How long one step of a case may take (default: grows with the case)");
  add_repeatable(command, "--set", arguments.settings, "KEY=VALUE",
                 "Any config key, such as weight=0.5 or other.shape=1x8; overrides the files");
  add_repeatable(command, "--case", arguments.cases, "ID", "The one case that an id describes");
  add_filter_flag(command, arguments);
  add_repeatable(command, "--exclude", arguments.exclusions, "PATTERN",
                 "Leave out the cases that this matches, as --filter does");
  add_optional(command, "--shard", arguments.shard, "I/N",
               "Keep part I of N even parts; I counts from 1");
  add_view_flags(command, arguments);
}

void add_contract_flag(CLI::App& command, Arguments& arguments) {
  add_optional(command, "--contract", arguments.contract, "NAME",
               "What the backend may not refuse (default: by its SoC name)");
}

void add_backend_flags(CLI::App& command, Arguments& arguments) {
  start_group(command, "Backends");
  add_repeatable(command, "--backend", arguments.backends, "[LABEL=]NAME",
                 "cpu, cuda, ascend, torch or PATH.so; may be repeated");
  add_optional(command, "--device", arguments.device, "LIST",
               "Device indexes, such as 0,1 (default: 0); run also takes all");
  add_contract_flag(command, arguments);
}

void add_run_flags(CLI::App& command, Arguments& arguments) {
  add_optional(command, "--threads", arguments.threads, "N", "Kernel threads on the CPU");
  command.add_flag("--allow-linked-ops", arguments.allows_linked_ops,
                   "PATH.so only gathers other libraries, and need supply no operator itself");
  start_group(command, "The run");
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
  add_optional(command, "--under", arguments.wrapper, "COMMAND",
               "Run the backend under gdb, or under a command such as 'valgrind' or 'perf record'");
}

void add_regression_flags(CLI::App& command, Arguments& arguments) {
  start_group(command, "Regressions");
  add_optional(
      command, "--gate", arguments.gate, "WHEN",
      "Gate later backends against the first: auto (two paths, or one kind of SoC), on or off");
  add_optional(command, "--baseline", arguments.baseline, "RUN",
               "Gate against this run, and time each suspect in turns with its build");
  add_optional(command, "--base-backend", arguments.base_backend, "LABEL",
               "Take only this backend of the baseline");
  add_optional(
      command, "--keep-build", arguments.keep_build, "SIZE",
      "Copy at most this much of the libraries into the run folder, or 0 (default: 64MiB)");
  add_repeatable(command, "--known-failures", arguments.known_failure_files, "FILE",
                 "A list of cases whose failures become xfail");
  command.add_flag("--fail-fast", arguments.fail_fast, "Stop at the first failure that counts");
  add_optional(command, "--rerun-failed", arguments.rerun_failed, "RUN",
               "Run only the cases that failed there, each with its own settings");
  add_repeatable(command, "--tag", arguments.tags, "KEY=VALUE",
                 "Record this with the run, such as commit=3f2a");
}

void add_threshold_flag(CLI::App& command, Arguments& arguments, const std::string& threshold) {
  add_optional(command, "--threshold", arguments.threshold, "PERCENT",
               "The least change in time that counts (default: " + threshold + ")");
}

void add_gate_flags(CLI::App& command, Arguments& arguments, const std::string& threshold) {
  add_threshold_flag(command, arguments, threshold);
  add_optional(command, "--max-inconclusive", arguments.max_inconclusive, "PERCENT",
               "Fail if more of the timed cases are inconclusive (default: 50%)");
}

void add_comparison_flags(CLI::App& command, Arguments& arguments) {
  add_optional(command, "--out", arguments.out, "DIR",
               "Also write the page, the CSV and the Markdown there");
  command.add_flag("--force", arguments.force, "Overwrite those files");
  add_view_flags(command, arguments, "table (default), csv, json, jsonl, markdown or html");
}

// CLI11 only says that a word was not expected.
void reject_unknown_words(const CLI::App& app, const Catalogue& catalogue) {
  const std::vector<std::string> words = app.remaining(true);
  if (words.empty()) return;
  const CLI::App* command = app.get_subcommands().empty() ? &app : app.get_subcommands().front();
  std::vector<std::string> known;
  for (const CLI::Option* option : command->get_options()) known.push_back(option->get_name());
  for (const CLI::App* subcommand : command->get_subcommands({})) {
    known.push_back(subcommand->get_name());
  }
  const std::string key = words.front().substr(0, words.front().find('=')).erase(0, 2);
  if (words.front().starts_with("--") && Keys(catalogue).find(key) != nullptr) {
    throw InputError({"command line"},
                     "there is no flag " + quote(words.front()) + "; use --set " + key + "=VALUE");
  }
  const char* what = words.front().starts_with('-') ? "flag" : "word";
  throw InputError({"command line"}, unknown_name(what, words.front(), known).what());
}

// This class adds subcommands, each of which records that it was chosen.
struct CommandAdder {
  CLI::App& app;
  Arguments& arguments;

  CLI::App& operator()(Arguments::Command command, const char* name, const char* help,
                       const char* examples) const {
    CLI::App& subcommand = *app.add_subcommand(name, help);
    subcommand.get_help_ptr()->group("Options");
    subcommand.footer(std::string("Examples:") + examples);
    return *subcommand.callback([&chosen = arguments.command, command] { chosen = command; });
  }
};

void add_commands_on_sweeps(const CommandAdder& add, Arguments& arguments) {
  using enum Arguments::Command;
  CLI::App& run = add(kRun, "run", "Check and time the cases of a sweep", kRunExamples);
  add_selection_flags(run, arguments);
  add_backend_flags(run, arguments);
  add_run_flags(run, arguments);
  add_regression_flags(run, arguments);
  add_gate_flags(run, arguments, "5%");

  CLI::App& list = add(kList, "list", "Show the cases of a sweep, and run nothing",
                       "\n  opgauge list configs/perf.yaml --filter 'sinc/*' --format csv");
  add_selection_flags(list, arguments);
  add_backend_flags(list, arguments);

  CLI::App& ops = add(kOps, "ops", "Show the operators, or the definitions of some",
                      "\n  opgauge ops gelu\n  opgauge ops '*norm*'\n  opgauge ops soft_clip.yaml");
  ops.add_option("names", arguments.op_names,
                 "Operators to show in full, files that define some, or globs to list");
  add_operators_flag(ops, arguments);
  add_encoding_flag(ops, arguments, "the files");

  add(kConfigs, "configs", "Show the shipped configs, which run takes by name",
      "\n  opgauge configs\n  opgauge run smoke");

  CLI::App& init = add(kInit, "init", "Write a definition and a first sweep from an aclnn header",
                       "\n  opgauge init aclnn_soft_clip.h --out soft_clip.yaml"
                       "\n  opgauge init vendors/customize --out operators.yaml");
  init.add_option("header", arguments.files, "A header, or the folder of a custom package")
      ->required()
      ->expected(1);
  add_optional(init, "--op-info", arguments.op_info, "FILE",
               "The op-info JSON, which has dtypes and defaults (default: the package's own)");
  add_encoding_flag(init, arguments, "the files");
  add_optional(init, "--out", arguments.out, "FILE", "Write here (default: standard output)");
  init.add_flag("--force", arguments.force, "Overwrite that file");

  CLI::App& backends = add(kBackends, "backends", "Show which backends work here, and why not",
                           "\n  opgauge backends --backend ascend --device 1");
  add_operators_flag(backends, arguments);
  add_backend_flags(backends, arguments);

  // Only the shell's completion calls this command, so an empty group hides it from the help.
  add(kWords, "words", "", "").group("")->add_option("kind", arguments.files)->required();
}

void add_accept_command(const CommandAdder& add, Arguments& arguments) {
  CLI::App& accept =
      add(Arguments::Command::kAccept, "accept", "Test every card of this host, for a certificate",
          "\n  opgauge accept --backend ascend"
          "\n  opgauge accept order.yaml --backend ascend --duration 1h --out rack/1");
  add_optional(accept, "order", arguments.order, "FILE", "A YAML file that says what was bought");
  add_encoding_flag(accept, arguments, "the file");
  add_repeatable(accept, "--backend", arguments.backends, "NAME",
                 "ascend, cuda, torch, cpu or PATH.so");
  add_contract_flag(accept, arguments);
  add_optional(
      accept, "--duration", arguments.duration, "DURATION",
      std::string("The length of the load, as in 90s or 1h (default: ") + kDefaultLoad + ")");
  add_repeatable(accept, "--exclude", arguments.exclusions, "PATTERN",
                 "Leave these cases out of the operators' sweep; the certificate says so");
  add_optional(accept, "--threads", arguments.threads, "N", "Kernel threads on the CPU");
  add_optional(accept, "--out", arguments.out, "DIR",
               "The folder for the certificate (default: a new one in reports/)");
  accept.add_flag("--force", arguments.force, "Overwrite a certificate in the folder");
  add_view_flags(accept, arguments);
}

void add_commands_on_stored_runs(const CommandAdder& add, Arguments& arguments) {
  using enum Arguments::Command;
  const auto add_runs = [&](CLI::App& command, const char* help) {
    command.add_option("runs", arguments.files, help)->required();
    add_encoding_flag(command, arguments, "the CSV files");
  };

  CLI::App& compare = add(kCompare, "compare", "Gate a run against a baseline", kCompareExamples);
  add_runs(compare,
           "One BASE or several, then NEW, each a run folder or its CSV; or one run of two builds");
  add_gate_flags(compare, arguments, "5%");
  add_optional(compare, "--base-backend", arguments.base_backend, "LABEL",
               "Take only this backend of BASE");
  add_optional(compare, "--new-backend", arguments.new_backend, "LABEL",
               "Take only this backend of NEW");
  add_comparison_flags(compare, arguments);

  CLI::App& history = add(kHistory, "history", "Find the run in which each case changed",
                          "\n  opgauge history runs/* --out trends");
  add_runs(history, "Run folders or their CSVs");
  add_filter_flag(history, arguments);
  add_threshold_flag(history, arguments, "5%");
  add_comparison_flags(history, arguments);

  CLI::App& merge =
      add(kMerge, "merge", "Join the shards of a run", "\n  opgauge merge shards/* --out whole");
  add_runs(merge, "The folders of all the shards");
  add_optional(merge, "--out", arguments.out, "DIR", "The folder for the whole run");
  merge.add_flag("--force", arguments.force, "Overwrite a run in the folder");
  add_view_flags(merge, arguments);

  CLI::App& fleet =
      add(kFleet, "fleet", "Name the odd devices among many, or join their certificates",
          "\n  opgauge fleet rack/* --out rack-report");
  add_runs(fleet,
           "Folders of accept; or run folders or their CSVs, in which each backend is a device");
  add_gate_flags(fleet, arguments, "10%");
  add_comparison_flags(fleet, arguments);

  CLI::App& show =
      add(kShow, "show", "Print the rows of stored runs",
          "\n  opgauge show reports/latest --columns case_id,median_us --sort -median_us"
          "\n  opgauge show runs/* --format csv --columns time,tag.commit,gbps");
  add_runs(show, "Run folders or their CSVs");
  add_filter_flag(show, arguments);
  add_view_flags(show, arguments);

  add_runs(add(kReport, "report", "Make a run's report.html, junit.xml and benchmark.json again",
               "\n  opgauge report reports/*"),
           "Run folders");
}

}  // namespace

std::optional<Arguments> read_command_line(int argc, char** argv, const Catalogue& catalogue) {
  CLI::App app("Checks and times operators behind the aclnn C interface.", "opgauge");
  app.formatter_fn([](const CLI::App* command, const auto&, auto) { return help_text(*command); });
  start_group(app, "Options");
  app.get_help_ptr()->group("Options");
  app.set_version_flag("--version", "opgauge " OPGAUGE_VERSION);
  app.footer(kExamples)->allow_extras()->require_subcommand(0, 1);
  Arguments arguments;
  arguments.words = {argv, argv + argc};
  add_commands_on_sweeps({app, arguments}, arguments);
  add_accept_command({app, arguments}, arguments);
  add_commands_on_stored_runs({app, arguments}, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError({"command line"}, printable(error.what()) + "; see --help");
  }
  reject_unknown_words(app, catalogue);
  if (app.get_subcommands().empty()) {
    throw InputError({"command line"}, "say run, list, compare or another command; see --help");
  }
  return arguments;
}

}  // namespace opgauge
