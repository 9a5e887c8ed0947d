#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "model/row.h"
#include "run/remote_backend.h"

namespace opgauge {

inline bool is_lost(Verdict verdict) {
  return verdict == Verdict::kCrash || verdict == Verdict::kTimeout;
}

struct DumpOptions {
  std::optional<std::filesystem::path> folder;  // each case gets one inside it
  bool passes_too = false;
};

// Why the backend is not given this case at all, if so.
OptionalError reason_not_to_try(const Case& test_case, const ImportSource* origin,
                                const BackendInfo& backend);

// One case on one backend, a step at a time, so that several can take turns.
class BackendRun {
 public:
  BackendRun(const Case& test_case, const RunSettings& settings, RemoteBackend& backend,
             std::shared_ptr<const ImportSource> origin = {});

  // Each step does nothing if the mode, or what has happened so far, rules it out.
  const CaseResult& check(const DumpOptions& dump = {}, const Meanwhile& meanwhile = {});
  void time_round();
  Row finish() &&;

  Row& row() { return row_; }
  bool was_refused() const { return was_refused_; }
  bool is_timing() const { return timing_; }
  Verdict verdict() const { return row_.result.verdict; }

  // The median of each round so far.
  std::vector<double> rounds_us() const;

 private:
  void stop_timing(const Reply& reply);
  void hold_to_floors();

  RemoteBackend& backend_;
  Row row_;
  Request request_;
  bool timing_ = false;
  bool lacked_memory_ = false;
  bool was_refused_ = false;
  std::vector<Round> rounds_;
};

// Under its first tolerance, and without the timed launches.
CaseResult check_only(const Case& test_case, RunSettings settings, RemoteBackend& backend);

}  // namespace opgauge
