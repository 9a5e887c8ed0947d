#pragma once

#include <filesystem>

#include "model/card_tasks.h"
#include "model/certificate.h"
#include "model/order.h"
#include "store/manifest.h"

namespace opgauge {

inline constexpr const char* kAcceptanceFile = "acceptance.json";
inline constexpr int kAcceptanceFormatVersion = 1;

// A CardRecord holds what was measured on one card. It holds no verdict, since that depends on the
// card's peers too. Each field has the name of its key.
struct CardRecord {
  struct StageEnd {
    // The card failed in this way.
    std::string error{};
    // This kept the stage from running.
    std::string obstacle{};
  };
  struct FailedCase {
    std::string case_id{};
    std::string reason{};
    std::string replay{};
  };
  struct Operators {
    int64_t entry_points = 0;
    VerdictCounts verdicts{};
    // Only the first few are kept.
    std::vector<FailedCase> failures{};
  };
  struct LoadKernel {
    std::string case_id{};
    bool is_a_product = false;
    // A product's work is in FLOPs, and any other kernel's is in bytes moved.
    double work = 0;
    int64_t elements = 0;
    bool is_compared_on_the_card = false;
  };

  int index = 0;
  std::string soc{};
  std::optional<uint64_t> memory_bytes{};
  CardIdentity identity{};
  // A stage that has not ended has no entry.
  std::map<std::string, StageEnd> stages{};
  std::optional<MemoryReport> memory{};
  std::vector<TransferRound> transfers{};
  Operators operators{};
  std::vector<LoadKernel> load_kernels{};
  std::vector<LoadSlice> load{};
  std::vector<TransferRound> warm_transfers{};
  // Each case that passed maps to the digest of its outputs, in hex.
  std::map<std::string, std::string> digests{};

  bool has_finished(Stage stage) const;
};

// An Acceptance is what acceptance.json says of one host.
struct Acceptance {
  struct CommandRun {
    std::string file{};
    int exit_code = 0;
    std::string sha256{};
  };

  int format_version = kAcceptanceFormatVersion;
  std::string tool_version{};
  std::vector<std::string> command{};
  std::string status = kRunning;
  std::string started{};
  std::optional<std::string> finished{};
  Manifest::Host host{};
  std::string backend{};
  // These libraries supply the operators.
  std::vector<Manifest::Library> libraries{};
  Order order{};
  double load_seconds = 0;
  std::vector<std::string> exclusions{};
  // The order's command runs before the load and after it.
  std::vector<CommandRun> command_runs{};
  std::vector<CardRecord> cards{};
};

std::string format_acceptance(const Acceptance& acceptance);

// This throws InputError.
Acceptance read_acceptance(const std::filesystem::path& file);

}  // namespace opgauge
