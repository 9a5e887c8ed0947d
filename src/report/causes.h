#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "store/record.h"

namespace opgauge {

// FailureGroups keeps the smallest of the failures that share a backend, an operator and a cause.
// html/assets/run_failures.js groups those of the page in the same way.
class FailureGroups {
 public:
  void add(const Record& record);

  // The rarest causes come last, where they stay on the screen. No replay command is wrapped.
  std::string text(bool names_backends, size_t width) const;

 private:
  struct Group {
    Record smallest;
    int64_t cases;
  };
  // A cause has a backend, a verdict, an excuse, and the start of a reason.
  using Cause = std::tuple<std::string, std::string, std::string, std::string>;

  std::map<Cause, std::map<std::string, Group>> by_cause_and_op_;
};

// ReasonCounts counts the reasons of the rows that did not fail.
class ReasonCounts {
 public:
  void add(const Record& record);
  std::string text(bool names_backends, size_t width) const;

 private:
  struct Count {
    int64_t cases = 0;
    std::string first_case;
    // A word in which the reasons differ becomes "*", and a later part in which they do, "...".
    std::vector<std::string> words;
    std::string details;
  };

  std::map<std::pair<Verdict, std::string>, std::map<std::string, Count>> by_verdict_and_backend_;
};

}  // namespace opgauge
