#include "analysis/backend_rows.h"

#include <fmt/format.h>

#include <set>

#include "base/text.h"

namespace opgauge {

std::vector<BackendRows> BackendRows::all_of(const StoredRun& run) {
  std::vector<BackendRows> backends;
  std::set<std::pair<std::string_view, std::string_view>> unfailed;
  for (const Record& record : run.records) {
    auto backend = std::ranges::find(backends, record["backend"], &BackendRows::label);
    if (backend == backends.end())
      backend = backends.insert(backend, BackendRows(run, record["backend"]));
    const auto [place, is_new] = backend->places_.emplace(record["case_id"], backend->rows_.size());
    if (is_new) backend->rows_.push_back(&record);
    const Record*& kept = backend->rows_[place->second];
    if (record.is_wrong()) {
      if (!kept->is_wrong() || (record.fails_the_run() && !kept->fails_the_run())) kept = &record;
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

std::vector<BackendRows> BackendRows::chosen_from(const StoredRun& run,
                                                  const std::optional<std::string>& label,
                                                  const char* flag) {
  std::vector<BackendRows> backends = all_of(run);
  if (backends.empty()) {
    std::vector<std::string> causes = faults_beyond_rows(run);
    causes.insert(causes.begin(), "the run has no rows");
    throw InputError({run.name()}, join(causes, "; "));
  }
  if (!label) return backends;
  const auto chosen = std::ranges::find(backends, *label, &BackendRows::label);
  if (chosen != backends.end()) return {*chosen};
  throw InputError({flag}, unknown_name("backend", *label, labels_of(backends)).what());
}

const Manifest::Backend* BackendRows::description() const {
  if (!run_->manifest) return nullptr;
  const std::vector<Manifest::Backend>& backends = run_->manifest->backends;
  const auto found = std::ranges::find(backends, label(), &Manifest::Backend::name);
  return found == backends.end() ? nullptr : &*found;
}

std::vector<std::string> labels_of(std::span<const BackendRows> backends) {
  std::vector<std::string> labels(backends.size());
  std::ranges::transform(backends, labels.begin(), &BackendRows::label);
  return labels;
}

std::vector<BackendRows> pair_with_labels(const std::vector<BackendRows>& base,
                                          const std::vector<std::string>& labels,
                                          const std::string& name) {
  if (base.size() != labels.size()) {
    throw InputError({name}, fmt::format("its backends are {}, and the base's are {}; choose with "
                                         "--base-backend{}",
                                         join(labels, ", "), join(labels_of(base), ", "),
                                         labels.size() > 1 ? " and --new-backend" : ""));
  }
  std::vector<const BackendRows*> unmatched;
  for (const BackendRows& backend : base) {
    if (std::ranges::count(labels, backend.label()) == 0) unmatched.push_back(&backend);
  }
  std::vector<BackendRows> paired;
  auto next = unmatched.begin();
  for (const std::string& label : labels) {
    const auto twin = std::ranges::find(base, label, &BackendRows::label);
    paired.push_back(twin != base.end() ? *twin : **next++);
  }
  return paired;
}

}  // namespace opgauge
