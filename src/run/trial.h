#pragma once

#include <filesystem>
#include <optional>

#include "report/row.h"
#include "run/remote_backend.h"

namespace opgauge {

struct DumpOptions {
  std::optional<std::filesystem::path> folder;  // each case gets one inside it
  bool passes_too = false;
};

// One case on one backend, a step at a time, so that several can take turns.
class Trial {
 public:
  Trial(const Case& test, const Method& method, RemoteBackend& backend);

  // Each step does nothing if the mode, or what has happened so far, rules it out.
  const Outcome& check(const DumpOptions& dump = {});
  void start_timing();
  void time_round() { continue_timing(Request::Kind::kTimeRound); }
  Row finish() &&;

 private:
  void continue_timing(Request::Kind kind);

  RemoteBackend& backend_;
  double timeout_;
  Row row_;
  Request request_;
  bool timing_ = false;
  std::vector<Round> rounds_;
};

}  // namespace opgauge
