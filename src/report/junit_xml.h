#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "base/output_file.h"

namespace opgauge {

// `inside` is XML.
std::string test_case_xml(const std::string& group, const std::string& name, double seconds,
                          const std::string& inside);

// Some servers show only the message, and some only the body.
std::string problem_xml(const char* element, const std::string& type, const std::string& message,
                        const std::vector<std::string>& lines);

// The counts come first in the file, so a suite's tests wait here.
struct JunitSuite {
  std::string name;
  int64_t tests = 0;
  int64_t failures = 0;
  int64_t errors = 0;
  int64_t skipped = 0;
  std::deque<std::string> blocks{};

  void append(const std::string& test_case);
};

void publish_junit(const std::vector<JunitSuite>& suites, OutputFile& file);

}  // namespace opgauge
