#include "model/case_patterns.h"

#include <algorithm>
#include <cstring>

#include "base/text.h"

namespace opgauge {

CasePatterns::CasePatterns(const std::vector<std::string>& texts) {
  for (const std::string& text : texts)
    patterns_.push_back({text, text.find_first_of("*?[") != std::string::npos});
}

void CasePatterns::note(const std::string& id, const std::string& name) {
  for (auto& [text, is_whole] : patterns_)
    is_whole = is_whole || matches_glob(text, id) || matches_glob(text, name);
}

bool CasePatterns::matches(const std::string& id, const std::string& name) const {
  return std::ranges::any_of(patterns_, [&](const Pattern& pattern) {
    const auto is_in = [&](const std::string& text) {
      return pattern.is_whole ? matches_glob(pattern.text, text)
                              : strcasestr(text.c_str(), pattern.text.c_str()) != nullptr;
    };
    return is_in(id) || (!name.empty() && is_in(name));
  });
}

}  // namespace opgauge
