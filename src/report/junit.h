#pragma once

#include <deque>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/output_file.h"
#include "store/record.h"
#include "store/summary.h"

namespace opgauge {

// JUnit XML: a suite for each backend with a test for each row, and a suite for the run as a whole,
// so that the file is red exactly when the run failed.
class Junit {
 public:
  explicit Junit(OutputFile file) : file_(std::move(file)) {}

  void add(const Record& record);
  void finish(const nlohmann::ordered_json& manifest, const Summary& summary);

 private:
  struct Counts {
    int64_t tests = 0;
    int64_t failures = 0;
    int64_t errors = 0;
    int64_t skipped = 0;
  };

  // The counts come first in the file, so the tests wait here.
  struct Suite {
    std::string name;
    Counts counts{};
    std::deque<std::string> blocks{};

    void append(const std::string& xml);
  };

  OutputFile file_;
  std::vector<Suite> suites_;
  std::unordered_map<size_t, int> uses_;  // by the hash of a test's name
};

}  // namespace opgauge
