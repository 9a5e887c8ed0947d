#include "config/census.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.h"
#include "config/axes.h"
#include "config/expand.h"

namespace opgauge {
namespace {

// About the most ways that an operator has to spoil one call.
constexpr double kMisusesPerCombination = 100;

double count_combinations(const Sweep& sweep, const Op& op, bool is_only_op) {
  const std::vector<BoundAxis> axes = bind_axes(op, sweep, is_only_op);
  double count = sweep.find("misuse") != nullptr ? kMisusesPerCombination : 1;
  for (const BoundAxis& axis : axes) count *= static_cast<double>(Options::count(op, axis));
  return lack_of_size(op, axes) ? 0 : count;
}

bool concerns(const Axis& axis, const std::vector<const Op*>& ops) {
  const auto applies = [&](const Op* op) { return resolve_key(*op, axis.key).has_value(); };
  return is_general_key(axis.key) || std::ranges::any_of(ops, applies);
}

// A key that several sweeps share has one place, and need concern only one of them.
using KeyPlace = std::tuple<std::string, int, std::string>;
KeyPlace key_place(const Axis& axis) { return {axis.place.source, axis.place.line, axis.key}; }

// `idle` has the keys that some sweep has no use for, each with one of that sweep's operators.
void reject_idle_keys(const SweepSource& for_each_sweep, std::map<KeyPlace, const Op*> idle) {
  for_each_sweep(
      [&](const Sweep& sweep) {
        const std::vector<const Op*> ops = ops_of(sweep);
        for (const Axis& axis : sweep.axes()) {
          if (concerns(axis, ops)) idle.erase(key_place(axis));
        }
      },
      nullptr);
  if (idle.empty()) return;
  const auto& [source, line, key] = idle.begin()->first;
  const Op& op = *idle.begin()->second;
  if (resolve_key(op, key + ".data")) {
    throw InputError(
        {source, line},
        fmt::format("{} is a tensor in {}; to fill it with one value, use {}.data=constant(X)",
                    quote(key), op.name, key));
  }
  throw InputError({source, line},
                   fmt::format("{} does not apply to {}; see 'opgauge ops'", quote(key), op.name));
}

}  // namespace

size_t take_census(const SweepSource& for_each_sweep, bool excuses_files) {
  double combinations = 0;
  std::map<KeyPlace, const Op*> idle;
  const auto add = [&](double count, const Place& place) {
    combinations += count;
    if (combinations <= kMaxCombinations) return;
    throw InputError(
        place, fmt::format("this sweep takes the run past {} combinations", kMaxCombinations));
  };
  const auto visit = [&](const Sweep& sweep) {
    const std::vector<const Op*> ops = ops_of(sweep);
    for (const Op* op : ops) add(count_combinations(sweep, *op, ops.size() == 1), sweep.place());
    for (const Axis& axis : sweep.axes()) {
      if (concerns(axis, ops) || (excuses_files && axis.place.line > 0)) continue;
      idle.emplace(key_place(axis), ops.front());
    }
  };
  for_each_sweep(visit, [&](const Place& place) { add(1, place); });
  if (!idle.empty()) reject_idle_keys(for_each_sweep, std::move(idle));
  return static_cast<size_t>(combinations);
}

}  // namespace opgauge
