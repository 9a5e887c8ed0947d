#include "config/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/hash.h"
#include "base/installation.h"
#include "base/text.h"
#include "config/census.h"
#include "config/config.h"
#include "config/expand.h"
#include "config/keys.h"

namespace opgauge {
namespace {

Config config_of(Sweep sweep) {
  return {[sweep = std::move(sweep)](const SweepVisitor& visit, const PlainSweepCounter&) {
    visit(sweep);
  }};
}

std::vector<Config> gather_configs(const Selection& selection, uint64_t seed) {
  std::vector<Config> configs;
  configs.reserve(selection.files.size() + selection.case_ids.size());
  for (const std::string& file : selection.files) {
    configs.push_back(
        read_config(file, is_shipped_config(file) ? Encoding() : selection.encoding, seed));
  }
  for (const std::string& id : selection.case_ids) {
    configs.push_back(config_of(sweep_from_id(id, {"--case"})));
  }
  if (!configs.empty()) return configs;
  if (selection.flags.find("op") == nullptr) {
    throw InputError(selection.flags.place(), "name a config file, or give --op and --shape");
  }
  return {config_of(Sweep(selection.flags.place()))};
}

std::string why_empty(const Expansion& expansion) {
  return expansion.left_out.empty() ? "no misuse has such a name; 'misuse: all' lists them"
                                    : expansion.left_out.begin()->first;
}

// By the row's name alone, so that it lasts when the file is moved or edited.
std::string id_of_skipped(const std::string& name) {
  constexpr size_t kLongest = 200;
  return "skipped/" + safe_name(name, kLongest);
}

class Planner {
 public:
  explicit Planner(const Selection& selection)
      : selection_(selection),
        flag_rules_(selection.flags),
        flags_reshape_(std::ranges::any_of(selection.flags.axes(), [](const Axis& axis) {
          return axis.key == "op" || axis.key == "misuse" || !is_general_key(axis.key);
        })) {}

  Plan make() && {
    const std::vector<Config> configs = gather_configs(selection_, flag_rules_.general().seed);
    const auto for_each_sweep = [&](const std::function<void(const Sweep&)>& visit,
                                    const PlainSweepCounter& count_plain) {
      for (const Config& config : configs) {
        config.for_each_sweep([&](Sweep sweep) { visit(with_flags(std::move(sweep))); },
                              flags_reshape_ ? nullptr : count_plain);
        for (const ImportedRow& row : config.rows) {
          if (flags_reshape_ && !row.origin.obstacle) visit(sweep_of(row));
        }
      }
    };
    const size_t most = take_census(for_each_sweep, selection_.flags.find("op") != nullptr);
    if (selection_.filters.empty()) {
      plan_.cases.reserve(most);
      places_.reserve(most);
    }
    plan_.requirements.add_from(selection_.flags);
    for (const Config& config : configs) {
      config.for_each_sweep([&](Sweep sweep) { add_sweep(with_flags(std::move(sweep))); }, nullptr);
      for (const ImportedRow& row : config.rows) add_row(row);
    }
    if (plan_.cases.empty() && plan_.filtered == 0) throw InputError(first_empty_.value());
    return std::move(plan_);
  }

 private:
  Sweep with_flags(Sweep sweep) const {
    sweep.override_with(selection_.flags);
    return sweep;
  }

  Sweep sweep_of(const ImportedRow& row) const {
    return with_flags(sweep_from_id(row.case_id, row.origin.place));
  }

  void add_sweep(const Sweep& sweep) {
    plan_.requirements.add_from(sweep);
    const SettingsRules rules(sweep);
    const Expansion expansion = expand(sweep, [&](const Case& test_case) {
      add_or_merge({test_case.id, rules.for_case(test_case), test_case.storage_bytes()},
                   sweep.place());
    });
    note_left_out(sweep, expansion);
    if (expansion.cases > 0 || first_empty_) return;
    first_empty_.emplace(sweep.place(), "this sweep yields no case; " + why_empty(expansion));
    // A flag such as --dtype may empty some sweeps of a file that is sound.
    if (!flags_reshape_) throw InputError(*first_empty_);
  }

  void add_row(const ImportedRow& row) {
    const auto origin = std::make_shared<ImportSource>(row.origin);
    if (!origin->obstacle) {
      const Sweep sweep = sweep_of(row);
      const Expansion expansion = expand(sweep, [&](const Case& test_case) {
        add_copy({test_case.id, flag_rules_.for_case(test_case, row.tolerance),
                  test_case.storage_bytes(), origin});
      });
      if (expansion.cases > 0) return note_left_out(sweep, expansion);
      origin->obstacle = why_empty(expansion);
    }
    add_copy({id_of_skipped(origin->name), flag_rules_.general(), 0, origin});
  }

  void note_left_out(const Sweep& sweep, const Expansion& expansion) {
    for (const auto& [reason, count] : expansion.left_out) {
      plan_.left_out += count;
      plan_.left_out_notes.push_back(
          fmt::format("{}: {} left out: {}", sweep.place().text(), count, reason));
    }
  }

  void add_or_merge(PlannedCase planned, const Place& place) {
    if (!select(planned)) return;
    const auto [entry, is_new] = places_.try_emplace(planned.id, plan_.cases.size());
    if (is_new) return plan_.cases.push_back(std::move(planned));
    PlannedCase& earlier = plan_.cases[entry->second];
    if (earlier.origin) return add_copy(std::move(planned));
    try {
      merge_settings(earlier.settings, planned.settings);
    } catch (const ParseError& error) {
      throw InputError(place,
                       fmt::format("{} is also in an earlier sweep, {}", planned.id, error.what()));
    }
  }

  // Each imported row gets a result of its own. Copies are numbered before the filter, which
  // therefore changes no id.
  void add_copy(PlannedCase planned) {
    const std::string stem = planned.id;
    int64_t& copies = copies_[stem];
    do {
      planned.id = id_of_copy(stem, ++copies);
    } while (places_.contains(planned.id));
    if (!select(planned)) return;
    places_.emplace(planned.id, plan_.cases.size());
    plan_.cases.push_back(std::move(planned));
  }

  // Counts it, if the filter leaves it out.
  bool select(const PlannedCase& planned) {
    const auto matches = [&](const std::string& filter) {
      return matches_glob(filter, planned.id) ||
             (planned.origin && matches_glob(filter, planned.origin->name));
    };
    if (selection_.filters.empty() || std::ranges::any_of(selection_.filters, matches)) return true;
    ++plan_.filtered;
    return false;
  }

  const Selection& selection_;
  SettingsRules flag_rules_;
  bool flags_reshape_;
  Plan plan_;
  std::unordered_map<std::string, size_t> places_;
  std::unordered_map<std::string, int64_t> copies_;
  std::optional<InputError> first_empty_;
};

}  // namespace

Case PlannedCase::to_case() const {
  if (is_runnable()) return case_from_id(id);
  Case test_case;
  test_case.id = id;
  return test_case;
}

Plan make_plan(const Selection& selection) { return Planner(selection).make(); }

uint64_t fingerprint(const Plan& plan) {
  uint64_t hash = 0;
  for (const auto& [id, settings, bytes, origin] : plan.cases) {
    hash = hash_settings(hash, id, settings);
    if (origin) hash = hash_text(hash, join(origin->soc_series, " "));
  }
  return hash;
}

}  // namespace opgauge
