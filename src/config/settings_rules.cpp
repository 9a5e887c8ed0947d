#include "config/settings_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/hash.h"
#include "base/numbers.h"
#include "base/text.h"

namespace opgauge {

RunSettings merge_settings(RunSettings kept, const RunSettings& other) {
  const auto require_same = [&](auto field, const char* key, const char* flag = "--") {
    if (kept.*field == other.*field) return;
    throw ParseError(fmt::format("with another {}; change one, or give {}{}", key, flag, key));
  };
  require_same(&RunSettings::seed, "seed");
  require_same(&RunSettings::tolerances, "tolerance");
  require_same(&RunSettings::plugin_level, "plugin_level", "--set ");
  if (kept.mode == Mode::kCheck) kept.cache = other.cache;
  if (other.mode != Mode::kCheck) require_same(&RunSettings::cache, "cache");
  if (kept.mode != other.mode) kept.mode = Mode::kBoth;
  kept.rounds = std::max(kept.rounds, other.rounds);
  kept.precision = std::min(kept.precision, other.precision);
  kept.interleave = std::max(kept.interleave, other.interleave);
  kept.budget = std::max(kept.budget, other.budget);
  kept.timeout = std::max(kept.timeout, other.timeout);
  kept.names_its_op |= other.names_its_op;
  kept.floors.tighten(other.floors);
  return kept;
}

uint64_t hash_settings(uint64_t hash, const std::string& id, const RunSettings& settings) {
  hash =
      hash_text(hash, fmt::format("{} {} {} {} {} {}", id, settings.seed, kModeNames[settings.mode],
                                  kCacheNames[settings.cache], settings.rounds, settings.budget));
  for (const Tolerance& tolerance : settings.tolerances)
    hash = hash_text(hash, format_tolerance(tolerance));
  for (const std::string& floor : settings.floors.settings()) hash = hash_text(hash, floor);
  return hash;
}

const std::vector<std::string>& SettingsRules::keys() {
  static const std::vector<std::string> all = [] {
    std::vector<std::string> keys = {"seed",    "tolerance",   "mode",       "cache",
                                     "rounds",  "precision",   "interleave", "budget",
                                     "timeout", "plugin_level"};
    keys.insert(keys.end(), Floors::keys().begin(), Floors::keys().end());
    return keys;
  }();
  return all;
}

SettingsRules::SettingsRules(const Sweep& sweep, const Catalogue& catalogue)
    : catalogue_(catalogue) {
  // A user who states the rounds gets that many, unless a precision is stated too.
  if (sweep.find("rounds") != nullptr) settings_.precision = HUGE_VAL;
  for (const std::string& key : keys()) {
    const Axis* axis = sweep.find(key);
    if (axis == nullptr) continue;
    if (key != "tolerance") axis->only_value();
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
  if (!unscoped_.empty()) settings_.tolerances = unscoped_;
}

void SettingsRules::set(const std::string& key, std::string_view text) {
  constexpr int kMostRounds = 10'000;
  if (key == "seed") settings_.seed = parse_integer(text, 0);
  if (key == "tolerance") add_tolerance(text);
  if (key == "mode" && text.find_first_of("-0123456789") == 0)
    throw ParseError(
        "the mode is check, time or both; an argument called mode is the key 'args.mode'");
  if (key == "mode") settings_.mode = kModeNames.parse(text);
  if (key == "cache") settings_.cache = kCacheNames.parse(text);
  if (key == "rounds") settings_.rounds = static_cast<int>(parse_integer(text, 1, kMostRounds));
  if (key == "precision") settings_.precision = parse_percent(text, 100);
  if (key == "interleave")
    settings_.interleave = static_cast<int>(parse_integer(text, 1, kMostRounds));
  if (key == "budget") settings_.budget = parse_seconds(text);
  if (key == "timeout") settings_.timeout = parse_seconds(text);
  if (key == "plugin_level") settings_.plugin_level = kStyleNames.parse(text);
  settings_.floors.set(key, text);
}

void SettingsRules::add_tolerance(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos) return unscoped_.push_back(parse_tolerance(text));
  const std::vector<std::string> scope = split(text.substr(0, equals), "/");
  if (scope.size() > 2) throw ParseError(quote(text) + " must start OP=, DTYPE= or OP/DTYPE=");
  ScopedTolerance scoped{.tolerance = parse_tolerance(trim(text.substr(equals + 1)))};
  if (scope.size() == 2 || is_dtype(scope.back())) scoped.dtype = parse_dtype(scope.back());
  if (scope.size() == 2 || !scoped.dtype) scoped.op = &catalogue_.parse(scope.front());
  scoped_.push_back(scoped);
}

RunSettings SettingsRules::for_case(const Case& test_case,
                                    const std::optional<Tolerance>& stated) const {
  RunSettings settings = settings_;
  if (stated && unscoped_.empty()) settings.tolerances = {*stated};
  for (const auto& [op, dtype, tolerance] : scoped_) {
    if ((op == nullptr || op == test_case.op) &&
        (!dtype || dtype == test_case.first_tensor().dtype)) {
      settings.tolerances.front() = tolerance;
    }
  }
  if (!test_case.invalid_call.empty()) settings.mode = Mode::kCheck;
  return settings;
}

}  // namespace opgauge
