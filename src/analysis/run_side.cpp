#include "analysis/run_side.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "formats/text_file.h"
#include "report/run_facts.h"

namespace opgauge {

std::vector<RunSide> RunSide::all_of(const StoredRun& run) {
  std::vector<RunSide> sides;
  std::set<std::pair<std::string_view, std::string_view>> unfailed;
  for (const Record& record : run.records) {
    auto side = std::ranges::find(sides, record["backend"], &RunSide::label);
    if (side == sides.end()) side = sides.insert(side, RunSide(run));
    const auto [place, is_new] = side->places_.emplace(record["case_id"], side->rows_.size());
    if (is_new) side->rows_.push_back(&record);
    const Record*& kept = side->rows_[place->second];
    if (is_failure(record.verdict())) {
      if (!is_failure(kept->verdict())) kept = &record;
    } else if (!unfailed.emplace(record["backend"], record["case_id"]).second) {
      throw InputError(
          {name_of(run)},
          fmt::format(
              "{} has two rows on backend {}; name each run's file apart, and do not join them",
              record["case_id"], record["backend"]));
    }
  }
  // A spreadsheet may have sorted the rows.
  std::vector<std::string> labels;
  labels.reserve(sides.size());
  for (size_t i = 0; i < sides.size(); ++i) {
    labels.push_back(text_at(run.manifest, fmt::format("/backends/{}/name", i)));
  }
  std::ranges::stable_sort(
      sides, {}, [&](const RunSide& side) { return std::ranges::find(labels, side.label()); });
  return sides;
}

const Record* RunSide::find(std::string_view case_id) const {
  const auto place = places_.find(case_id);
  return place == places_.end() ? nullptr : rows_[place->second];
}

bool RunSide::is_idle() const {
  Summary summary;
  for (const Record* row : rows_) summary.add(*row);
  return summary.backends().front().is_idle();
}

std::string name_of(const StoredRun& run) { return source_name(run.path); }

std::vector<std::string> faults_of(const StoredRun& run) {
  if (run.manifest.is_null()) return {};
  std::vector<std::string> faults;
  if (const std::string status = text_at(run.manifest, "/status"); status != "complete") {
    faults.push_back(fmt::format("{} did not finish: its status is '{}'", name_of(run), status));
  }
  for (const auto& unmet : run.manifest["unmet_requirements"]) {
    faults.push_back(
        fmt::format("{} has an unmet requirement: {}", name_of(run), text_at(unmet, "")));
  }
  if (!faults.empty() || run.manifest["passed"] == true ||
      !text_at(run.manifest, "/regressions/0").empty()) {
    return faults;
  }
  Summary summary;
  for (const Record& record : run.records) summary.add(record);
  if (!summary.has_passed()) return {};
  return {fmt::format("the run.json of {} says that it failed, but no row does", name_of(run))};
}

}  // namespace opgauge
