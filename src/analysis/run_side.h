#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "store/stored_run.h"

namespace opgauge {

// The rows that one backend has in a stored run, which must outlive this.
class RunSide {
 public:
  // One for each backend, in the run's order. Throws InputError for rows of several runs.
  static std::vector<RunSide> all_of(const StoredRun& run);

  const StoredRun& run() const { return *run_; }
  const std::string& label() const { return (*rows_.front())["backend"]; }

  // One for each case. Of a soak's rows for a case, a failure stands for them all.
  const std::vector<const Record*>& rows() const { return rows_; }
  const Record* find(std::string_view case_id) const;

  // Whether no case was judged or timed.
  bool is_idle() const;

 private:
  explicit RunSide(const StoredRun& run) : run_(&run) {}

  const StoredRun* run_;
  std::vector<const Record*> rows_;
  std::unordered_map<std::string_view, size_t> places_;
};

std::string name_of(const StoredRun& run);

// What failed the run as a whole, which its rows do not show: it did not finish, or missed a
// requirement. The gate of its builds is left out.
std::vector<std::string> faults_of(const StoredRun& run);

}  // namespace opgauge
