#include "sweep/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/hash.h"
#include "base/text.h"
#include "sweep/config.h"
#include "sweep/expand.h"
#include "sweep/keys.h"

namespace opgauge {
namespace {

std::vector<Sweep> gather_sweeps(const Selection& selection) {
  std::vector<Sweep> sweeps;
  for (const std::string& file : selection.files) {
    std::ranges::move(read_config(file), std::back_inserter(sweeps));
  }
  for (const std::string& id : selection.case_ids) sweeps.push_back(sweep_from_id(id, {"--case"}));
  if (!sweeps.empty()) {
    for (Sweep& sweep : sweeps) sweep.override_with(selection.flags);
    return sweeps;
  }
  if (selection.flags.find("op") == nullptr) {
    throw InputError(selection.flags.place(), "name a config file, or give --op and --shape");
  }
  return {selection.flags};
}

bool is_selected(const std::string& id, const std::vector<std::string>& filters) {
  return filters.empty() || std::ranges::any_of(filters, [&](const std::string& filter) {
           return matches_glob(filter, id);
         });
}

// One case that two sweeps yield runs once, as thoroughly as either asks.
void merge_method(Method& kept, const Method& other, const std::string& id, const Place& place) {
  const auto require_same = [&](auto field, const char* key) {
    if (kept.*field == other.*field) return;
    throw InputError(
        place,
        fmt::format("{} is also in an earlier sweep, with another {}; change one, or give --{}", id,
                    key, key));
  };
  require_same(&Method::seed, "seed");
  require_same(&Method::tolerances, "tolerance");
  require_same(&Method::cache, "cache");
  if (kept.mode != other.mode) kept.mode = Mode::kBoth;
  kept.rounds = std::max(kept.rounds, other.rounds);
  kept.budget = std::max(kept.budget, other.budget);
  kept.timeout = std::max(kept.timeout, other.timeout);
}

InputError yields_no_case(const Sweep& sweep, const Expansion& expansion) {
  return {sweep.place(),
          "this sweep yields no case; " +
              (expansion.left_out.empty() ? "no misuse has such a name; 'misuse: all' lists them"
                                          : expansion.left_out.begin()->first)};
}

}  // namespace

Case PlannedCase::to_case() const {
  if (is_runnable()) return case_from_id(id);
  Case test;
  test.id = id;
  return test;
}

Plan make_plan(const Selection& selection) {
  const std::vector<Sweep> sweeps = gather_sweeps(selection);
  reject_idle_keys(sweeps, selection.flags.find("op") != nullptr);
  // A flag such as --dtype may empty some sweeps of a file that is sound.
  const bool flags_reshape = std::ranges::any_of(selection.flags.axes(), [](const Axis& axis) {
    return axis.key == "op" || !is_general_key(axis.key);
  });
  Plan plan;
  std::unordered_map<std::string, size_t> places;
  std::optional<InputError> first_empty;
  int64_t room = kMaxCombinations;
  for (const Sweep& sweep : sweeps) {
    plan.requirements.add_from(sweep);
    const MethodRules rules(sweep);
    const auto add = [&](const Case& test) {
      if (!is_selected(test.id, selection.filters)) {
        ++plan.filtered;
      } else if (const auto [place, is_new] = places.emplace(test.id, plan.cases.size()); is_new) {
        plan.cases.push_back({test.id, rules.for_case(test), test.storage_bytes()});
      } else {
        merge_method(plan.cases[place->second].method, rules.for_case(test), test.id,
                     sweep.place());
      }
    };
    const Expansion expansion = expand(sweep, add, room);
    room -= expansion.combinations;
    if (expansion.cases == 0 && !flags_reshape) throw yields_no_case(sweep, expansion);
    if (expansion.cases == 0 && !first_empty) first_empty = yields_no_case(sweep, expansion);
    for (const auto& [reason, count] : expansion.left_out) {
      plan.left_out += count;
      plan.left_out_notes.push_back(
          fmt::format("{}: {} left out: {}", sweep.place().text(), count, reason));
    }
  }
  if (plan.cases.empty() && plan.filtered == 0) throw InputError(first_empty.value());
  return plan;
}

uint64_t fingerprint(const Plan& plan) {
  uint64_t hash = 0;
  for (const auto& [id, method, bytes, origin] : plan.cases) {
    hash =
        hash_text(hash, fmt::format("{} {} {} {} {} {}", id, method.seed, kModeNames[method.mode],
                                    kCacheNames[method.cache], method.rounds, method.budget));
    for (const Tolerance& tolerance : method.tolerances)
      hash = hash_text(hash, format_tolerance(tolerance));
    if (origin) hash = hash_text(hash, join(origin->soc_series, " "));
  }
  return hash;
}

}  // namespace opgauge
