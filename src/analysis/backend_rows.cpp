#include "analysis/backend_rows.h"

#include <fmt/format.h>

#include <set>

namespace opgauge {

std::vector<BackendRows> BackendRows::all_of(const StoredRun& run) {
  std::vector<BackendRows> backends;
  std::set<std::pair<std::string_view, std::string_view>> unfailed;
  for (const Record& record : run.records) {
    auto backend = std::ranges::find(backends, record["backend"], &BackendRows::label);
    if (backend == backends.end()) backend = backends.insert(backend, BackendRows(run));
    const auto [place, is_new] = backend->places_.emplace(record["case_id"], backend->rows_.size());
    if (is_new) backend->rows_.push_back(&record);
    const Record*& kept = backend->rows_[place->second];
    if (record.has_failed()) {
      if (!kept->has_failed()) kept = &record;
    } else if (!unfailed.emplace(record["backend"], record["case_id"]).second) {
      throw InputError(
          {run.name()},
          fmt::format(
              "{} has two rows on backend {}; name each run's file apart, and do not join them",
              record["case_id"], record["backend"]));
    }
  }
  if (!run.manifest) return backends;
  // A spreadsheet may have sorted the rows.
  std::ranges::stable_sort(backends, {}, [&](const BackendRows& backend) {
    return std::ranges::find(run.manifest->backends, backend.label(), &Manifest::Backend::name);
  });
  return backends;
}

const Record* BackendRows::find(std::string_view case_id) const {
  const auto place = places_.find(case_id);
  return place == places_.end() ? nullptr : rows_[place->second];
}

}  // namespace opgauge
