#include "report/junit_xml.h"

#include <fmt/format.h>

#include "base/text.h"
#include "report/html/page.h"

namespace opgauge {
namespace {

std::string attributes_of(const JunitSuite& suite) {
  return fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}")", escape_markup(suite.name),
                     suite.tests, suite.failures, suite.errors);
}

}  // namespace

std::string test_case_xml(const std::string& group, const std::string& name, double seconds,
                          const std::string& inside) {
  return fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.6f}"{})"
                     "\n",
                     escape_markup(group), escape_markup(name), seconds,
                     inside.empty() ? "/>" : fmt::format(">{}</testcase>", inside));
}

std::string problem_xml(const char* element, const std::string& type, const std::string& message,
                        const std::vector<std::string>& lines) {
  return fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)", element, type,
                     escape_markup(message), escape_markup(join(lines, "\n")));
}

void JunitSuite::append(const std::string& test_case) {
  constexpr size_t kBlockBytes = 1 << 16;
  if (blocks.empty() || blocks.back().size() + test_case.size() > kBlockBytes)
    blocks.emplace_back().reserve(kBlockBytes);
  blocks.back() += test_case;
  ++tests;
}

void publish_junit(const std::vector<JunitSuite>& suites, OutputFile& file) {
  JunitSuite all{"opgauge"};
  for (const JunitSuite& suite : suites) {
    all.tests += suite.tests;
    all.failures += suite.failures;
    all.errors += suite.errors;
  }
  file.write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites " + attributes_of(all) +
             ">\n");
  for (const JunitSuite& suite : suites) {
    file.write(
        fmt::format("  <testsuite {} skipped=\"{}\">\n", attributes_of(suite), suite.skipped));
    for (const std::string& block : suite.blocks) file.write(block);
    file.write("  </testsuite>\n");
  }
  file.write("</testsuites>\n");
  file.publish();
}

}  // namespace opgauge
