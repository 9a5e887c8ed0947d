#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/backend.h"
#include "model/gate_setup.h"
#include "model/shard.h"
#include "store/summary.h"

namespace opgauge {

// Goes up when a run folder changes in a way that an older reader would misread.
inline constexpr int kFormatVersion = 1;

struct LibraryRecord {
  std::string path;
  std::optional<std::string> sha256;
};

struct BackendRecord {
  std::string label;
  int device = 0;
  int threads = 0;
  BackendInfo info;
  std::vector<LibraryRecord> libraries{};
};

// What merging needs to know of the whole that a shard is part of.
struct ShardRecord {
  Shard shard;
  uint64_t sweep_hash;
  size_t sweep_cases;
  std::optional<int64_t> max_skips;
};

// What run.json says.
struct Manifest {
  std::vector<std::string> command;
  std::optional<uint64_t> seed;  // unless the cases differ in it
  std::vector<std::string_view> case_ids{};
  int64_t left_out = 0;
  uint64_t fingerprint = 0;  // of the cases and their methods
  std::optional<double> soak_seconds{};
  std::optional<ShardRecord> shard{};
  std::vector<BackendRecord> backends{};
  GateSetup gate{};
  std::string started{};
};

// Hashes every library, except large dependencies that supply no entry point themselves.
std::vector<LibraryRecord> record_libraries(const BackendInfo& info);

// As it is once the run is complete.
nlohmann::ordered_json describe_run(const Manifest& manifest, const Summary& summary);

// Makes `manifest` the continuation of the run that a run.json describes, and gives that run's
// unmet requirements. Throws ParseError, with the difference, if that run had other cases, backends
// or libraries.
std::vector<std::string> continue_manifest(Manifest& manifest, const std::string& earlier_json);

}  // namespace opgauge
