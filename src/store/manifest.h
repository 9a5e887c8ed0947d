#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/json.h"
#include "model/gate_setup.h"
#include "model/known_failure.h"
#include "model/result.h"

namespace opgauge {

// The version goes up when a run folder changes in a way that an older reader would misread.
inline constexpr int kFormatVersion = 2;

// A run that was killed stays "running". The other statuses are "interrupted", "aborted" and
// "stopped".
inline constexpr const char* kComplete = "complete";
inline constexpr const char* kRunning = "running";

struct VerdictCounts {
  std::array<int64_t, kVerdictNames.names.size()> counts{};

  int64_t& operator[](Verdict verdict) { return counts.at(static_cast<size_t>(verdict)); }
  int64_t operator[](Verdict verdict) const { return counts.at(static_cast<size_t>(verdict)); }
};

// A manifest holds what run.json says. Each field has the name of its key.
struct Manifest {
  struct Host {
    std::string name{};
    std::string system{};
    std::string processor{};
    std::optional<int> cores{};
    // Google Benchmark defines this object, and benchmark.json repeats it unread.
    Json cpu = Json::object();

    bool operator==(const Host&) const = default;
  };
  struct Device {
    std::optional<int> index{};
    std::string name{};
    std::optional<uint32_t> count{};
    std::optional<uint64_t> memory_bytes{};
    bool saturates = false;
  };
  struct Library {
    std::string path{};
    std::optional<std::string> sha256{};
    // The run folder has a copy at this path, unless the path is empty.
    std::string kept{};
    // The backend loaded it only when a case ran.
    bool is_late = false;
  };
  struct Backend {
    std::string name{};
    Device device{};
    std::string contract{};
    int threads = 0;
    std::map<std::string, std::string> versions{};
    std::map<std::string, std::string> entry_points{};  // aclnnSinc: /my.so
    std::vector<Library> libraries{};
    // This is the real path of the library that the backend was opened by. An install has none.
    std::string opened{};
    VerdictCounts verdicts{};

    // These libraries supply an entry point. The others may differ by host, as libc does.
    std::vector<Library> operator_libraries() const;
  };
  // A shard records what `merge` must know about the whole sweep.
  struct ShardOfSweep {
    size_t index = 0;
    size_t count = 0;
    std::string sweep_hash{};
    size_t sweep_cases = 0;
    std::optional<int64_t> max_skips{};
  };
  struct MergedShard {
    std::string path{};
    std::vector<std::string> command{};
    Host host{};
  };

  struct Baseline {
    std::string path{};
    // The id tells the baseline from any other run, wherever it has been moved.
    std::string id{};
    // The sweep no longer has these cases of the baseline. A filter leaves out any others.
    std::vector<std::string> dropped{};
    // turns.csv has this many rows.
    size_t turns = 0;
    std::vector<std::string> regressions{};
  };

  int format_version = kFormatVersion;
  std::string tool_version{};
  std::vector<std::string> command{};
  std::map<std::string, std::string> tags{};
  std::string status = kRunning;
  std::string started{};
  std::optional<std::string> finished{};
  // A run has no seed if its cases have different ones.
  std::optional<uint64_t> seed{};
  std::optional<double> soak_seconds{};
  bool passed = false;
  std::vector<std::string> unmet_requirements{};
  size_t cases = 0;
  std::string plan_hash{};
  // Each entry point of the plan maps to the hash of its definition, in hex.
  std::map<std::string, std::string> operators{};
  // Each file of inputs or of expected results maps to the hash of its bytes, in hex.
  std::map<std::string, std::string> files{};
  int64_t left_out = 0;
  Host host{};
  std::vector<Backend> backends{};
  // The rules also serve against a baseline. Their significance is not stored.
  GateSetup gate{};
  // Only a run with a gate has this list.
  std::optional<std::vector<std::string>> regressions{};
  std::optional<Baseline> baseline{};
  std::vector<KnownFailure> known_failures{};
  std::optional<ShardOfSweep> shard{};
  std::vector<MergedShard> merged_from{};
};

// The text is no JSON, is another program's, or has a newer format.
class ForeignManifest : public ParseError {
 public:
  using ParseError::ParseError;
};

// Bytes that are not UTF-8, which a backend may report, are replaced.
std::string format_manifest(const Manifest& manifest);

// Unknown keys are ignored, and most keys may be missing. A bad value throws a ParseError that
// names its key. Text that is no run.json throws ForeignManifest.
Manifest parse_manifest(const std::string& text);

// The result is what a reader of the written run.json would get.
inline Manifest as_stored(const Manifest& manifest) {
  return parse_manifest(format_manifest(manifest));
}

// A value is spelt as in run.json, but without quotation marks. A missing value is empty.
std::string value_text(const Json& value);

}  // namespace opgauge
