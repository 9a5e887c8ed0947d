#include "sweep/method.h"

#include "base/numbers.h"

namespace opgauge {

const std::vector<std::string>& method_keys() {
  static const std::vector<std::string> keys = {"seed",   "tolerance", "mode",   "cache",
                                                "rounds", "budget",    "timeout"};
  return keys;
}

void set_method_key(Method& method, std::string_view key, std::string_view text) {
  constexpr int kMostRounds = 10'000;
  if (key == "seed") method.seed = parse_integer(text, 0);
  if (key == "tolerance") method.tolerance = kToleranceNames.parse(text);
  if (key == "mode") method.mode = kModeNames.parse(text);
  if (key == "cache") method.cache = kCacheNames.parse(text);
  if (key == "rounds") method.rounds = static_cast<int>(parse_integer(text, 1, kMostRounds));
  if (key == "budget") method.budget = parse_seconds(text);
  if (key == "timeout") method.timeout = parse_seconds(text);
}

}  // namespace opgauge
