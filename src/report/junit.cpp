#include "report/junit.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "report/html/markup.h"
#include "report/run_facts.h"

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

}  // namespace

void Junit::Suite::append(const std::string& xml) {
  constexpr size_t kBlockBytes = 1 << 16;
  if (blocks.empty() || blocks.back().size() + xml.size() > kBlockBytes) {
    blocks.emplace_back().reserve(kBlockBytes);
  }
  blocks.back() += xml;
  ++counts.tests;
}

void Junit::add(const Record& record) {
  auto suite = std::ranges::find(suites_, record["backend"], &Suite::name);
  if (suite == suites_.end()) suite = suites_.insert(suite, {record["backend"]});

  const Verdict verdict = record.verdict();
  std::string inside;
  if (is_failure(verdict)) {
    const bool is_error = verdict != Verdict::kFail;
    ++(is_error ? suite->counts.errors : suite->counts.failures);
    inside = problem(is_error ? "error" : "failure", record["verdict"], record["reason"],
                     details_of(record));
  } else if (verdict != Verdict::kPass && !record.is_only_timed()) {
    ++suite->counts.skipped;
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

void Junit::finish(const nlohmann::ordered_json& manifest, const Summary& summary) {
  Suite run{"opgauge run"};
  for (const RunCheck& check : check_run(manifest, summary)) {
    const bool holds = check.errors.empty();
    if (!holds) ++run.counts.failures;
    run.append(
        test_case_xml("opgauge.run", check.name, 0,
                      holds ? "" : problem("failure", "run", check.errors.front(), check.errors)));
  }
  suites_.insert(suites_.begin(), std::move(run));

  Counts all;
  for (const Suite& suite : suites_) {
    all.tests += suite.counts.tests;
    all.failures += suite.counts.failures;
    all.errors += suite.counts.errors;
  }
  const auto attributes = [](const Counts& counts) {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}")", counts.tests, counts.failures,
                       counts.errors);
  };
  file_.write(
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"opgauge\" {}>\n",
                  attributes(all)));
  for (const Suite& suite : suites_) {
    file_.write(fmt::format("  <testsuite name=\"{}\" {} skipped=\"{}\">\n",
                            escape_markup(suite.name), attributes(suite.counts),
                            suite.counts.skipped));
    for (const std::string& block : suite.blocks) file_.write(block);
    file_.write("  </testsuite>\n");
  }
  file_.write("</testsuites>\n");
  file_.publish();
}

}  // namespace opgauge
