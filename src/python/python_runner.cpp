#include "python/python_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/log.h"
#include "base/text.h"
#include "python/request.h"

namespace opgauge {
namespace {

// A function of the other level of TTK serves if there is none of the wanted one.
const PythonFunction* choose_function(const std::vector<PythonFunction>& functions,
                                      const RunSettings& settings) {
  const auto found = std::ranges::find(functions, settings.plugin_level, &PythonFunction::style);
  if (functions.empty()) return nullptr;
  return found == functions.end() ? functions.data() : &*found;
}

bool needs_outputs(const Row& row) {
  const Case& test_case = row.test_case;
  const auto needs_a_model = [](const Operand* output) { return !output->expected; };
  return (row.settings.mode != Mode::kTime || !test_case.op->is_deterministic) &&
         std::ranges::any_of(test_case.outputs(), needs_a_model);
}

}  // namespace

struct PythonRunner::Job {
  const Row& row;
  double seconds;
  PythonOutcome& outcome;
  Case test_case;
};

std::shared_ptr<const PythonOutcome> PythonRunner::run(const Row& row, double seconds) {
  const Op& op = *row.test_case.op;
  const PythonFunction* golden =
      needs_outputs(row) ? choose_function(op.goldens, row.settings) : nullptr;
  // TTK also leaves inputs from files as they are.
  const PythonFunction* inputs =
      row.test_case.has_given_data() ? nullptr : choose_function(op.input_functions, row.settings);
  if (!row.test_case.needs_a_kernel() || (golden == nullptr && inputs == nullptr)) return nullptr;
  const std::string key = fmt::format("{} {} {} {}", row.test_case.id, row.settings.seed,
                                      fmt::ptr(golden), fmt::ptr(inputs));
  if (key == latest_key_) return latest_;

  const auto outcome = std::make_shared<PythonOutcome>();
  outcome->results.folder = outcome->folder.path();
  outcome->results.forbids_variations = inputs != nullptr || row.test_case.has_fixed_inputs();
  Job job{row, seconds, *outcome, row.test_case};
  job.test_case.adopt(outcome->results);
  const PythonFunction* running = inputs;
  try {
    if (inputs != nullptr) make_inputs(*inputs, job);
    running = golden;
    if (golden != nullptr) make_outputs(*golden, job);
  } catch (const PythonError& error) {
    outcome->fault = report(*running, error);
    outcome->lacks_inputs = running != golden;
  }
  latest_key_ = key;
  return latest_ = outcome;
}

void PythonRunner::make_inputs(const PythonFunction& function, Job& job) {
  PythonResults& results = job.outcome.results;
  results.made_inputs = ask("inputs", function, job).at("made").get<std::vector<size_t>>();
  job.test_case.adopt(results);
}

// Later launches have a few other inputs, so that no library passes by repeating an answer.
void PythonRunner::make_outputs(const PythonFunction& function, Job& job) {
  PythonResults& results = job.outcome.results;
  job.outcome.doubt = ask("outputs", function, job).at("doubt").get<std::string>();
  try {
    for (const Variation variation : {Variation::kMiddle, Variation::kEnds}) {
      job.test_case.variation = variation;
      if (!results.forbids_variations) ask("outputs", function, job);
    }
  } catch (const PythonError& error) {
    // Real data may have a form that the function checks, and that a variation spoils.
    if (error.kind != PythonError::Kind::kException || !job.test_case.has_given_data()) throw;
    results.forbids_variations = true;
  }
  results.has_outputs = true;
}

Json PythonRunner::ask(const char* task, const PythonFunction& function, const Job& job) {
  constexpr int kMostHangs = 3;
  int& hangs = hangs_in_a_row_[function.file + ":" + function.name];
  if (hangs == kMostHangs)
    throw PythonError(PythonError::Kind::kHang, "not called, since it hung three times in a row",
                      "");
  if (!scripts_) scripts_.emplace();
  if (!interpreter_) interpreter_.emplace(program_.value_or("python3"), scripts_->path());
  Json request = describe_call(function, job.test_case, job.row.settings.seed);
  request["task"] = task;
  request["seed"] = job.row.settings.seed;
  request["is_first"] = job.test_case.variation == Variation::kNone;
  request["case_name"] = job.row.origin ? job.row.origin->name : job.test_case.id;
  request["soc"] = job.row.device_name;
  try {
    Json reply = interpreter_->ask(request, job.seconds);
    hangs = 0;
    return reply;
  } catch (const PythonError& error) {
    if (error.kind != PythonError::Kind::kException) interpreter_.reset();
    hangs = error.kind == PythonError::Kind::kHang ? hangs + 1 : 0;
    throw;
  }
}

// The log gets each traceback once, in its own lines. A row has it in one.
std::string PythonRunner::report(const PythonFunction& function, const PythonError& error) {
  std::string reason = fmt::format("{}: {}:{}: {}", kGoldenFault,
                                   std::filesystem::path(function.file).filename().string(),
                                   function.name, error.what());
  if (error.traceback.empty()) return reason;
  std::string lines = printable(reason);
  std::vector<std::string> frames;
  for (std::string_view rest = error.traceback; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    lines += "\n" + printable(line);
    if (trim(line).starts_with("File ")) frames.emplace_back(trim(line));
  }
  if (logged_.insert(join(frames, "\n")).second) log_warning(lines);
  return reason + "; traceback: " + join(frames, " > ");
}

}  // namespace opgauge
