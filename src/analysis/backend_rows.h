#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "store/stored_run.h"

namespace opgauge {

// These are the rows that one backend has in a stored run. The run must outlive them.
class BackendRows {
 public:
  // The backends come in the run's order. A file that joins several runs throws InputError.
  static std::vector<BackendRows> all_of(const StoredRun& run);

  // With a label, only that backend is taken. A run with no rows throws InputError, and so does an
  // unknown label, at `flag`.
  static std::vector<BackendRows> chosen_from(const StoredRun& run,
                                              const std::optional<std::string>& label,
                                              const char* flag);

  const StoredRun& run() const { return *run_; }
  const std::string& label() const { return label_; }

  // Each case has one row. If a soak gave a case several rows, a failure stands for them all.
  const std::vector<const Record*>& rows() const { return rows_; }
  const Record* find(std::string_view case_id) const;

  // The result is null if the run has no run.json.
  const Manifest::Backend* description() const;

  bool is_idle() const { return std::ranges::none_of(rows_, &Record::is_judged_or_timed); }

 private:
  BackendRows(const StoredRun& run, std::string_view label) : run_(&run), label_(label) {}

  const StoredRun* run_;
  std::string label_;
  std::vector<const Record*> rows_;
  std::unordered_map<std::string_view, size_t> places_;
};

std::vector<std::string> labels_of(std::span<const BackendRows> backends);

// The result has the base of each label of the run `name`. Backends with the same label make a
// pair. The rest pair up in order, because a library's label is its path, which may differ between
// runs.
std::vector<BackendRows> pair_with_labels(const std::vector<BackendRows>& base,
                                          const std::vector<std::string>& labels,
                                          const std::string& name);

}  // namespace opgauge
