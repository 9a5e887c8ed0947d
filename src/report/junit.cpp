#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "base/text.h"
#include "report/html/page.h"
#include "report/run_reports.h"

namespace opgauge {
namespace {

std::string test_case_xml(const std::string& group, const std::string& name, double seconds,
                          const std::string& inside) {
  return fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.6f}"{})"
                     "\n",
                     escape_markup(group), escape_markup(name), seconds,
                     inside.empty() ? "/>" : fmt::format(">{}</testcase>", inside));
}

// Some servers show only the message, and some only the body.
std::string problem(const char* element, const std::string& type, const std::string& message,
                    const std::vector<std::string>& lines) {
  return fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)", element, type,
                     escape_markup(message), escape_markup(join(lines, "\n")));
}

std::vector<std::string> details_of(const Record& record) {
  std::vector<std::string> lines;
  for (const char* name : {"reason", "host", "device_name", "shrunk_case", "dump", "replay"}) {
    if (!record[name].empty()) lines.push_back(fmt::format("{}: {}", name, record[name]));
  }
  return lines;
}

// The counts come first in the file, so a suite's tests wait here.
struct Suite {
  std::string name;
  int64_t tests = 0;
  int64_t failures = 0;
  int64_t errors = 0;
  int64_t skipped = 0;
  std::deque<std::string> blocks{};

  void append(const std::string& xml) {
    constexpr size_t kBlockBytes = 1 << 16;
    if (blocks.empty() || blocks.back().size() + xml.size() > kBlockBytes)
      blocks.emplace_back().reserve(kBlockBytes);
    blocks.back() += xml;
    ++tests;
  }
  std::string attributes() const {
    return fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}")", escape_markup(name),
                       tests, failures, errors);
  }
};

class Junit : public RunReport {
 public:
  explicit Junit(OutputFile file) : file_(std::move(file)) {}

  void add(const Record& record) override;
  void finish(const std::optional<Manifest>& manifest, const Summary& summary) override;

 private:
  OutputFile file_;
  std::vector<Suite> suites_;
  // The key is the hash of a test's name.
  std::unordered_map<size_t, int> uses_;
};

void Junit::add(const Record& record) {
  auto suite = std::ranges::find(suites_, record["backend"], &Suite::name);
  if (suite == suites_.end()) suite = suites_.insert(suite, {record["backend"]});

  std::string inside;
  if (record.is_wrong() && !record.fails_the_run()) {
    // The test is green, and its output still says what went wrong.
    inside =
        fmt::format("<system-out>{}: {}\n{}</system-out>", record["verdict"],
                    escape_markup(record["excuse"]), escape_markup(join(details_of(record), "\n")));
  } else if (record.has_failed()) {
    const bool is_error = record.verdict() != Verdict::kFail;
    ++(is_error ? suite->errors : suite->failures);
    inside = problem(is_error ? "error" : "failure", record["verdict"], record["reason"],
                     details_of(record));
  } else if (!record.is_judged_or_timed()) {
    ++suite->skipped;
    inside = fmt::format(R"(<skipped message="{}: {}"/>)", record["verdict"],
                         escape_markup(record["reason"]));
  }

  // A soak repeats a case, and GitLab keeps one test of each name.
  std::string name = record["case_id"];
  const int use = ++uses_[std::hash<std::string>()(fmt::format("{}\n{}", suite->name, name))];
  if (use > 1) name += fmt::format(" #{}", use);
  const double seconds = record.number("median_us").value_or(0) / 1e6;
  const std::string op = record["op"].empty() ? "other" : record["op"];
  suite->append(test_case_xml(fmt::format("{}.{}", suite->name, op), name, seconds, inside));
}

void Junit::finish(const std::optional<Manifest>& manifest, const Summary& summary) {
  using enum RunFault::Kind;
  const std::vector<RunFault> faults = find_faults(manifest, summary);
  Suite run{"opgauge run"};
  const auto add_test = [&](RunFault::Kind kind, const char* name, bool is_listed_if_it_passes) {
    std::vector<std::string> messages;
    for (const RunFault& fault : faults) {
      if (fault.kind == kind) messages.push_back(fault.message);
    }
    if (messages.empty() && !is_listed_if_it_passes) return;
    if (!messages.empty()) ++run.failures;
    const std::string inside =
        messages.empty() ? "" : problem("failure", "run", messages.front(), messages);
    run.append(test_case_xml("opgauge.run", name, 0, inside));
  };
  add_test(kUnfinished, "the run finished", manifest.has_value());
  add_test(kIdle, "every backend ran cases", true);
  add_test(kUnmet, "the requirements are met", manifest.has_value());
  add_test(kRegression, "nothing regressed",
           manifest && (manifest->regressions || manifest->baseline));
  add_test(kUnexplained, "the run passed", false);
  suites_.insert(suites_.begin(), std::move(run));

  Suite all{"opgauge"};
  for (const Suite& suite : suites_) {
    all.tests += suite.tests;
    all.failures += suite.failures;
    all.errors += suite.errors;
  }
  file_.write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites " + all.attributes() +
              ">\n");
  for (const Suite& suite : suites_) {
    file_.write(
        fmt::format("  <testsuite {} skipped=\"{}\">\n", suite.attributes(), suite.skipped));
    for (const std::string& block : suite.blocks) file_.write(block);
    file_.write("  </testsuite>\n");
  }
  file_.write("</testsuites>\n");
  file_.publish();
}

}  // namespace

std::unique_ptr<RunReport> make_junit_report(OutputFile file) {
  return std::make_unique<Junit>(std::move(file));
}

}  // namespace opgauge
