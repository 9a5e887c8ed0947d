#include "sweep/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/hash.h"
#include "base/text.h"
#include "sweep/config.h"
#include "sweep/expand.h"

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

}  // namespace

Plan make_plan(const Selection& selection) {
  const std::vector<Sweep> sweeps = gather_sweeps(selection);
  reject_idle_keys(sweeps);
  Plan plan;
  std::unordered_map<std::string, const Sweep*> origins;
  int64_t room = kMaxCombinations;
  for (const Sweep& sweep : sweeps) {
    plan.requirements.add_from(sweep);
    const MethodRules rules(sweep);
    const auto add = [&](const Case& test) {
      const Method method = rules.for_case(test);
      const auto [origin, is_new] = origins.emplace(test.id, &sweep);
      if (!is_new && origin->second != &sweep &&
          MethodRules(*origin->second).for_case(test) != method) {
        throw InputError(sweep.place(),
                         fmt::format("{} is also at {}, with another seed, tolerance or timing",
                                     test.id, origin->second->place().text()));
      }
      if (!is_new) return;
      if (is_selected(test.id, selection.filters)) {
        plan.cases.push_back({test.id, method, test.storage_bytes()});
      } else {
        ++plan.filtered;
      }
    };
    const Expansion expansion = expand(sweep, add, room);
    plan.left_out += expansion.left_out;
    room -= expansion.combinations;
  }
  return plan;
}

uint64_t fingerprint(const Plan& plan) {
  uint64_t hash = 0;
  for (const auto& [id, method, bytes] : plan.cases) {
    hash =
        hash_text(hash, fmt::format("{} {} {} {} {} {}", id, method.seed, kModeNames[method.mode],
                                    kCacheNames[method.cache], method.rounds, method.budget));
    for (const Tolerance& tolerance : method.tolerances)
      hash = hash_text(hash, format_tolerance(tolerance));
  }
  return hash;
}

}  // namespace opgauge
