#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/row.h"
#include "run/remote_backend.h"

namespace opgauge {

struct DumpOptions {
  // Each case gets a folder of its own inside this folder.
  std::optional<std::filesystem::path> folder;
  bool passes_too = false;
};

// This says why the backend is not given the case at all.
OptionalError reason_not_to_try(const Case& test_case, const ImportSource* origin,
                                const BackendInfo& backend);

// A BackendRun takes one case through one backend. It goes a step at a time, so that several can
// take turns.
class BackendRun {
 public:
  BackendRun(const PackedCase& packed, const RunSettings& settings, RemoteBackend& backend,
             std::shared_ptr<const ImportSource> origin = {});

  // A step does nothing if the mode, or an earlier step, rules it out.
  const CaseResult& check(const DumpOptions& dump = {});
  void time_round();
  Row finish() &&;

  Row& row() { return row_; }
  bool was_refused() const { return was_refused_; }
  bool lacked_memory() const { return lacked_memory_; }
  bool is_timing() const { return timing_; }
  Verdict verdict() const { return row_.result.verdict; }
  RoundTimes round_medians() const { return medians_of(rounds_); }

 private:
  Reply ask(const CaseTask& task);
  void add_what_python_found();
  void finish_dump(const Reply& reply);
  void explain_a_missing_entry_point();
  void stop_timing(const Reply& reply);

  PackedCase packed_;
  RemoteBackend& backend_;
  Row row_;
  std::string dump_folder_;
  std::shared_ptr<const PythonOutcome> python_;
  bool timing_ = false;
  bool lacked_memory_ = false;
  bool was_refused_ = false;
  std::vector<Round> rounds_;
};

// This checks a case under its first tolerance, and does not time it.
CaseResult check_only(const PackedCase& packed, RunSettings settings, RemoteBackend& backend);

}  // namespace opgauge
