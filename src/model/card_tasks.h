#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ops/op.h"

// `opgauge accept` asks a worker for these tasks. Each task has the report that follows it here.
namespace opgauge {

struct IdentifyTask {};
struct CardIdentity {
  // A runtime need not give any of these.
  std::string uuid{};
  std::string pci_address{};
  std::optional<int64_t> cores{};
  std::optional<int64_t> vector_cores{};
  std::map<std::string, std::string> versions{};
  bool shares_host_memory = false;
};

// Each task takes the memory test a step further. The first one allocates.
struct MemoryTask {
  double share_of_free = 0;
  uint64_t most_bytes = UINT64_MAX;
};
struct MemoryReport {
  uint64_t free_bytes = 0;
  uint64_t wanted_bytes = 0;
  uint64_t tested_bytes = 0;
  // This says why no more could be allocated.
  std::string refusal{};
  double share_done = 0;
  int64_t wrong_words = 0;
  std::string first_fault{};
};

// Each task is one round of copies.
struct TransferTask {};
struct TransferRound {
  uint64_t bytes = 0;
  double h2d_gbps = 0;
  double d2h_gbps = 0;
  // A copy within the card reads and writes each byte, and both count.
  double roof_gbps = 0;
  std::string fault{};
};

// A SentCase is a PackedCase together with its operator.
struct SentCase {
  Op op;
  std::string id;
  std::string operands;
};

// This task sets the load up, and has an empty report.
struct LoadSetup {
  struct Kernel {
    SentCase work;
    // The golden model passed the outputs that have these checksums, on the inputs of seeds 1
    // and 2.
    std::array<uint64_t, 2> checksums{};
    // These are NeTensor on the words of the output, and InplaceGtTensor on its flags. Without
    // them, results are compared on the host.
    std::vector<SentCase> comparison{};
  };
  std::vector<Kernel> kernels;
};
struct LoadIsReady {};

// Each task is one slice of the load.
struct LoadTask {
  double seconds = 0;
};
struct LoadSlice {
  struct Kernel {
    int64_t launches = 0;
    // These are the device's times for one launch. A tenth of the launches beat `fast_us`.
    double mean_us = 0;
    double median_us = 0;
    double fast_us = 0;
    // A launch with its comparison has this median on the device, and this mean by the host's
    // clock.
    double cycle_median_us = 0;
    double cycle_wall_us = 0;
    // For this share of the launches' time, the worker waited for a processor of the host.
    double host_wait = 0;
    int64_t wrong_words = 0;
    std::string first_fault{};
  };
  // The slice is counted from the end of the one before it, so no pause goes unseen.
  double seconds = 0;
  double busy_seconds = 0;
  std::vector<Kernel> kernels{};
};

// The runtime lacks a call that the task needs.
struct MissingCall {
  std::string name;
};

using CardTask = std::variant<IdentifyTask, MemoryTask, TransferTask, LoadSetup, LoadTask>;
using CardReport =
    std::variant<CardIdentity, MemoryReport, TransferRound, LoadIsReady, LoadSlice, MissingCall>;

}  // namespace opgauge
