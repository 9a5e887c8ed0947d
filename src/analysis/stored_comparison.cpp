#include "analysis/stored_comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "store/same_run.h"

namespace opgauge {
namespace {

bool is_steady(const BackendRows& backend) {
  std::vector<std::vector<double>> rounds;
  rounds.reserve(backend.rows().size());
  for (const Record* row : backend.rows()) rounds.push_back(row->numbers("rounds_us"));
  return shows_a_steady_machine(rounds);
}

// A base in which the case failed counts only if it is the last, with which the outcome is
// compared.
std::vector<RoundTimes> times_in(const std::vector<BackendRows>& bases, std::string_view id) {
  std::vector<RoundTimes> times;
  for (const BackendRows& base : bases) {
    const Record* row = base.find(id);
    if (row != nullptr && (!row->may_have_skipped_work() || &base == &bases.back()))
      times.push_back(row->rounds());
  }
  return times;
}

// This class adds the cases of one backend to a comparison.
class BackendComparer {
 public:
  BackendComparer(const BackendAndBases& backend, bool is_held, double threshold)
      : now_(backend.now),
        bases_(backend.bases),
        is_held_(is_held),
        threshold_(threshold),
        is_steady_(is_steady(now_) && std::ranges::all_of(bases_, is_steady)) {
    if (!is_held) return;
    for (const Record& turn : now_.run().turns) {
      if (turn["backend"] == now_.label()) turns_[turn["case_id"]].new_build = &turn;
      if (turn["backend"] == kBaselinePrefix + now_.label())
        turns_[turn["case_id"]].old_build = &turn;
    }
  }

  void add_to(Comparer& comparer) {
    for (const Record* row : now_.rows()) add_case(comparer, *row);
    std::unordered_set<std::string_view> dropped;
    if (is_held_) {
      const std::vector<std::string>& ids = now_.run().manifest.value().baseline.value().dropped;
      dropped.insert(ids.begin(), ids.end());
    }
    for (const Record* row : bases_.back().rows()) {
      const std::string_view id = (*row)["case_id"];
      if (now_.find(id) != nullptr) continue;
      if (!is_held_ || dropped.contains(id))
        comparer.add(row, nullptr, std::nullopt);
      else
        ++set_aside_;
    }
  }

  void add_remarks(Comparison& comparison) const {
    if (set_aside_ > 0) {
      comparison.summary.push_back(
          fmt::format("{} of the base not selected in this run", counted(set_aside_, "case")));
    }
    if (settled_ > 0) {
      comparison.summary.push_back(
          fmt::format("{} timed in turns with the base's own build", counted(settled_, "case")));
    }
    if (slowed_in_both_.empty()) return;
    comparison.warnings.push_back(
        fmt::format("the base's own build has slowed too in {}, such as {}; look at the machine, "
                    "its driver, and any files that both builds read",
                    counted(std::ssize(slowed_in_both_), "case"), slowed_in_both_.front()));
  }

 private:
  struct Turn {
    const Record* old_build = nullptr;
    const Record* new_build = nullptr;
  };

  std::optional<CaseSpeed> speed_against_bases(const Record& row) const {
    return stored_speed(times_in(bases_, row["case_id"]), row.rounds(), threshold_, is_steady_);
  }

  void add_case(Comparer& comparer, const Record& row) {
    const Record* base = bases_.back().find(row["case_id"]);
    const auto turn = turns_.find(row["case_id"]);
    const auto [old_build, new_build] = turn != turns_.end() ? turn->second : Turn();
    if (old_build == nullptr || new_build == nullptr)
      return comparer.add(base, &row, speed_against_bases(row));
    // The new build is no better for having failed only at its second try.
    if (new_build->has_failed() && !old_build->has_failed() && !row.is_wrong())
      return comparer.add(base, new_build, std::nullopt);
    const auto speed = paired_speed(old_build->rounds(), new_build->rounds(), threshold_);
    if (!speed) return comparer.add(base, &row, speed_against_bases(row));
    comparer.add(base, &row, speed);
    ++settled_;
    // What slows both builds alike does not show in turns.
    const auto drift = speed_against_bases(*old_build);
    if (drift && drift->kernel.low > 1 + threshold_)
      slowed_in_both_.push_back(
          fmt::format("{} at {:.2f}x its stored time", row["case_id"], drift->kernel.ratio));
  }

  const BackendRows& now_;
  const std::vector<BackendRows>& bases_;
  bool is_held_;
  double threshold_;
  bool is_steady_;
  std::unordered_map<std::string_view, Turn> turns_;
  int64_t set_aside_ = 0;
  int64_t settled_ = 0;
  std::vector<std::string> slowed_in_both_;
};

}  // namespace

bool was_held_to(const StoredRun& now, const StoredRun& base) {
  return now.manifest && now.manifest->baseline && now.manifest->baseline->id == id_of_run(base);
}

Comparison compare_stored(std::span<const BackendAndBases> backends, const GateRules& rules) {
  const StoredRun& now = backends.front().now.run();
  const StoredRun& base = backends.front().bases.back().run();
  const bool is_held = was_held_to(now, base);
  if (is_held && now.turns.size() < now.manifest.value().baseline.value().turns) {
    throw InputError(
        {now.name()},
        "its turns.csv is missing or cut short, and holds the times that settle this comparison");
  }
  Comparer comparer(rules);
  std::vector<BackendComparer> parts;
  for (const BackendAndBases& backend : backends)
    parts.emplace_back(backend, is_held, rules.threshold).add_to(comparer);
  Comparison comparison = std::move(comparer).finish();
  for (const BackendComparer& part : parts) part.add_remarks(comparison);

  std::vector<std::string>& warnings = comparison.warnings;
  const std::string after = now.manifest ? printable(now.manifest->host.processor) : "";
  for (const BackendRows& rows : backends.front().bases) {
    const StoredRun& run = rows.run();
    const std::string before = run.manifest ? printable(run.manifest->host.processor) : "";
    if (!before.empty() && !after.empty() && before != after)
      warnings.push_back(fmt::format("the host's processor differs: {} against {}", before, after));
    if (run.manifest && now.manifest && run.manifest->started > now.manifest->started)
      warnings.push_back(fmt::format("the base {} is newer than {}; the new run comes last",
                                     run.name(), now.name()));
    std::ranges::move(faults_beyond_rows(run), std::back_inserter(warnings));
  }
  warnings.erase(std::ranges::unique(warnings).begin(), warnings.end());
  const std::array<StoredRun, 2> manifests = {{{"", base.manifest, {}}, {"", now.manifest, {}}}};
  if (const auto change = changed_sources(manifests)) warnings.push_back(*change);
  return comparison;
}

}  // namespace opgauge
