#pragma once

#include <map>
#include <string>
#include <vector>

#include "store/record.h"

namespace opgauge {

// Notes where rows that are set against each other were not measured alike.
class Differences {
 public:
  void add(const Record& a, const Record& b);

  // One for each column that ever differed, with the first example.
  std::vector<std::string> warnings() const;

 private:
  struct Difference {
    std::string example;
    int64_t rows = 0;
  };
  std::map<std::string, Difference> by_subject_;
};

}  // namespace opgauge
