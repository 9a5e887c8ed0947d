#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/stored_comparison.h"
#include "config/plan.h"
#include "run/remote_backend.h"

namespace opgauge {

struct BaselineOptions {
  std::string path;
  std::optional<std::string> backend;
  Encoding encoding;
};

// A Baseline is a stored run that a live one is held to.
class Baseline {
 public:
  // This throws InputError.
  explicit Baseline(const BaselineOptions& options);
  Baseline(const Baseline&) = delete;
  Baseline& operator=(const Baseline&) = delete;

  const StoredRun& run() const { return run_; }

  // The sweep has this case, whether or not it is selected.
  void note_case(const std::string& id) { missing_.erase(id); }
  // The user has picked single cases, so the others are not missing.
  void note_every_case() { missing_.clear(); }

  // Each backend of the new run gets its base, and the manifest says what it is held to.
  void pair_with(Manifest& manifest);
  std::span<const BackendRows> backends() const { return backends_; }

  // Each case whose speed the stored times leave in doubt is timed in turns with the baseline's own
  // build. Those rows go into `now`. The backends are the ones that made `now`.
  Comparison compare(StoredRun& now, const Plan& plan,
                     const std::vector<RemoteBackend>& backends) const;

 private:
  StoredRun run_;
  std::vector<BackendRows> backends_;
  std::set<std::string> missing_;
};

}  // namespace opgauge
