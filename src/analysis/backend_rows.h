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

  const StoredRun& run() const { return *run_; }
  const std::string& label() const { return (*rows_.front())["backend"]; }

  // Each case has one row. If a soak gave a case several rows, a failure stands for them all.
  const std::vector<const Record*>& rows() const { return rows_; }
  const Record* find(std::string_view case_id) const;

  bool is_idle() const { return std::ranges::none_of(rows_, &Record::is_judged_or_timed); }

 private:
  explicit BackendRows(const StoredRun& run) : run_(&run) {}

  const StoredRun* run_;
  std::vector<const Record*> rows_;
  std::unordered_map<std::string_view, size_t> places_;
};

}  // namespace opgauge
