#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "report/html/page.h"
#include "report/junit_xml.h"
#include "report/run_reports.h"

namespace opgauge {
namespace {

std::vector<std::string> details_of(const Record& record) {
  std::vector<std::string> lines;
  for (const char* name : {"reason", "host", "device_name", "shrunk_case", "dump", "replay"}) {
    if (!record[name].empty()) lines.push_back(fmt::format("{}: {}", name, record[name]));
  }
  return lines;
}

class Junit : public RunReport {
 public:
  explicit Junit(OutputFile file) : file_(std::move(file)) {}

  void add(const Record& record) override;
  void finish(const std::optional<Manifest>& manifest, const Summary& summary) override;

 private:
  OutputFile file_;
  std::vector<JunitSuite> suites_;
  // The key is the hash of a test's name.
  std::unordered_map<size_t, int> uses_;
};

void Junit::add(const Record& record) {
  auto suite = std::ranges::find(suites_, record["backend"], &JunitSuite::name);
  if (suite == suites_.end()) suite = suites_.insert(suite, {record.text("backend")});

  std::string inside;
  if (record.is_wrong() && !record.fails_the_run()) {
    // The test is green, and its output still says what went wrong.
    inside =
        fmt::format("<system-out>{}: {}\n{}</system-out>", record["verdict"],
                    escape_markup(record["excuse"]), escape_markup(join(details_of(record), "\n")));
  } else if (record.has_failed()) {
    const bool is_error = record.verdict() != Verdict::kFail;
    ++(is_error ? suite->errors : suite->failures);
    inside = problem_xml(is_error ? "error" : "failure", record.text("verdict"),
                         record.text("reason"), details_of(record));
  } else if (!record.is_judged_or_timed()) {
    ++suite->skipped;
    inside = fmt::format(R"(<skipped message="{}: {}"/>)", record["verdict"],
                         escape_markup(record["reason"]));
  }

  // A soak repeats a case, and GitLab keeps one test of each name.
  std::string name = record.text("case_id");
  const int use = ++uses_[std::hash<std::string>()(fmt::format("{}\n{}", suite->name, name))];
  if (use > 1) name += fmt::format(" #{}", use);
  const double seconds = record.number("median_us").value_or(0) / 1e6;
  const std::string op = record["op"].empty() ? "other" : record.text("op");
  suite->append(test_case_xml(fmt::format("{}.{}", suite->name, op), name, seconds, inside));
}

void Junit::finish(const std::optional<Manifest>& manifest, const Summary& summary) {
  using enum RunFault::Kind;
  const std::vector<RunFault> faults = find_faults(manifest, summary);
  JunitSuite run{"opgauge run"};
  const auto add_test = [&](RunFault::Kind kind, const char* name, bool is_listed_if_it_passes) {
    std::vector<std::string> messages;
    for (const RunFault& fault : faults) {
      if (fault.kind == kind) messages.push_back(fault.message);
    }
    if (messages.empty() && !is_listed_if_it_passes) return;
    if (!messages.empty()) ++run.failures;
    const std::string inside =
        messages.empty() ? "" : problem_xml("failure", "run", messages.front(), messages);
    run.append(test_case_xml("opgauge.run", name, 0, inside));
  };
  add_test(kUnfinished, "the run finished", manifest.has_value());
  add_test(kIdle, "every backend ran cases", true);
  add_test(kUnmet, "the requirements are met", manifest.has_value());
  add_test(kRegression, "nothing regressed",
           manifest && (manifest->regressions || manifest->baseline));
  add_test(kUnexplained, "the run passed", false);
  suites_.insert(suites_.begin(), std::move(run));

  publish_junit(suites_, file_);
}

}  // namespace

std::unique_ptr<RunReport> make_junit_report(OutputFile file) {
  return std::make_unique<Junit>(std::move(file));
}

}  // namespace opgauge
