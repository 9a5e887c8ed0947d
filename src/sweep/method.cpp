#include "sweep/method.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/hash.h"
#include "base/numbers.h"
#include "base/text.h"

namespace opgauge {

void merge_method(Method& kept, const Method& other) {
  const auto require_same = [&](auto field, const char* key) {
    if (kept.*field == other.*field) return;
    throw ParseError(fmt::format("with another {}; change one, or give --{}", key, key));
  };
  require_same(&Method::seed, "seed");
  require_same(&Method::tolerances, "tolerance");
  if (kept.mode == Mode::kCheck) kept.cache = other.cache;
  if (other.mode != Mode::kCheck) require_same(&Method::cache, "cache");
  if (kept.mode != other.mode) kept.mode = Mode::kBoth;
  kept.rounds = std::max(kept.rounds, other.rounds);
  kept.precision = std::min(kept.precision, other.precision);
  kept.interleave = std::max(kept.interleave, other.interleave);
  kept.budget = std::max(kept.budget, other.budget);
  kept.timeout = std::max(kept.timeout, other.timeout);
  kept.floors.tighten(other.floors);
}

uint64_t hash_method(uint64_t hash, const std::string& id, const Method& method) {
  hash = hash_text(hash, fmt::format("{} {} {} {} {} {}", id, method.seed, kModeNames[method.mode],
                                     kCacheNames[method.cache], method.rounds, method.budget));
  for (const Tolerance& tolerance : method.tolerances)
    hash = hash_text(hash, format_tolerance(tolerance));
  for (const std::string& floor : method.floors.settings()) hash = hash_text(hash, floor);
  return hash;
}

const std::vector<std::string>& MethodRules::keys() {
  static const std::vector<std::string> all = [] {
    std::vector<std::string> keys = {"seed",      "tolerance",  "mode",   "cache",  "rounds",
                                     "precision", "interleave", "budget", "timeout"};
    keys.insert(keys.end(), Floors::keys().begin(), Floors::keys().end());
    return keys;
  }();
  return all;
}

MethodRules::MethodRules(const Sweep& sweep) {
  // Whoever states the rounds gets that many, unless they also state a precision.
  if (sweep.find("rounds") != nullptr) method_.precision = HUGE_VAL;
  for (const std::string& key : keys()) {
    const Axis* axis = sweep.find(key);
    if (axis == nullptr) continue;
    if (axis->items.size() > 1 && key != "tolerance") {
      throw InputError(axis->place, quote(key) + " takes one value");
    }
    for (const Item& item : axis->items) parse_at(item.place, [&] { set(key, item.text); });
  }
  const auto has_only = [&](double Tolerance::* term) {
    return std::ranges::any_of(unscoped_, [&](const Tolerance& t) {
      return t.*term > 0 && t.*term == t.ulp + t.rtol + t.atol;
    });
  };
  if (has_only(&Tolerance::rtol) && has_only(&Tolerance::atol)) {
    throw InputError(
        sweep.find("tolerance")->place,
        "a comma makes two tolerances of rtol and atol; for one, write rtol(X)+atol(Y)");
  }
  if (!unscoped_.empty()) method_.tolerances = unscoped_;
}

void MethodRules::set(const std::string& key, std::string_view text) {
  constexpr int kMostRounds = 10'000;
  if (key == "seed") method_.seed = parse_integer(text, 0);
  if (key == "tolerance") add_tolerance(text);
  if (key == "mode") method_.mode = kModeNames.parse(text);
  if (key == "cache") method_.cache = kCacheNames.parse(text);
  if (key == "rounds") method_.rounds = static_cast<int>(parse_integer(text, 1, kMostRounds));
  if (key == "precision") method_.precision = parse_percent(text, 100);
  if (key == "interleave")
    method_.interleave = static_cast<int>(parse_integer(text, 1, kMostRounds));
  if (key == "budget") method_.budget = parse_seconds(text);
  if (key == "timeout") method_.timeout = parse_seconds(text);
  method_.floors.set(key, text);
}

void MethodRules::add_tolerance(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos) return unscoped_.push_back(parse_tolerance(text));
  const std::vector<std::string> scope = split(text.substr(0, equals), "/");
  if (scope.size() > 2) throw ParseError(quote(text) + " must start OP=, DTYPE= or OP/DTYPE=");
  ScopedTolerance scoped{.tolerance = parse_tolerance(trim(text.substr(equals + 1)))};
  if (scope.size() == 2 || is_dtype(scope.back())) scoped.dtype = parse_dtype(scope.back());
  if (scope.size() == 2 || !scoped.dtype) scoped.op = &parse_op(scope.front());
  scoped_.push_back(scoped);
}

Method MethodRules::for_case(const Case& test, const std::optional<Tolerance>& stated) const {
  Method method = method_;
  if (stated && unscoped_.empty()) method.tolerances = {*stated};
  for (const auto& [op, dtype, tolerance] : scoped_) {
    if ((op == nullptr || op == test.op) && (!dtype || dtype == test.first_tensor().dtype)) {
      method.tolerances.front() = tolerance;
    }
  }
  if (!test.misuse.empty()) method.mode = Mode::kCheck;
  return method;
}

}  // namespace opgauge
