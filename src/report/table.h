#pragma once

#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "store/record.h"

namespace opgauge {

// The results for a terminal. Cases with failures come first; a case's backends stay together.
class Table {
 public:
  void add_case(std::span<const Record> records, bool names_backends);
  std::string text(bool coloured) const;

 private:
  struct Line {
    Verdict worst_of_case;
    Verdict verdict;
    bool is_plain_pass;
    std::vector<std::string> cells;
    std::string notes;
  };
  std::vector<Line> lines_;
  std::unordered_set<std::string> notes_;  // a note that is repeated makes no pass worth listing
};

}  // namespace opgauge
