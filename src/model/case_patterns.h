#pragma once

#include <string>
#include <vector>

namespace opgauge {

// These are the patterns of --filter or --exclude. One with wildcards must match a whole id or
// name. Any other matches a part, unless it is the whole id or name of some case, and then means
// only that.
class CasePatterns {
 public:
  explicit CasePatterns(const std::vector<std::string>& texts);

  bool is_empty() const { return patterns_.empty(); }

  // Every case must be noted before matches() is final. Until then it may match too many.
  void note(const std::string& id, const std::string& name = "");
  bool matches(const std::string& id, const std::string& name = "") const;

 private:
  struct Pattern {
    std::string text;
    bool is_whole;
  };
  std::vector<Pattern> patterns_;
};

}  // namespace opgauge
