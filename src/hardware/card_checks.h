#pragma once

#include <optional>

#include "hardware/identity.h"
#include "hardware/load.h"
#include "hardware/memory_check.h"
#include "hardware/transfer_check.h"

namespace opgauge {

// This carries out the tasks of `opgauge accept`, and keeps each test between two of its steps.
class CardChecks {
 public:
  explicit CardChecks(const Backend& backend) : backend_(backend), device_(backend.device()) {}

  CardReport operator()(const IdentifyTask& /*task*/) const { return identify(device_); }

  CardReport operator()(const MemoryTask& task) {
    if (!memory_ && !device_.memory()) return MissingCall{"aclrtGetMemInfo"};
    if (!memory_) memory_.emplace(device_, task);
    return memory_->step();
  }

  CardReport operator()(const TransferTask& /*task*/) {
    if (!HostBuffer::can_be_pinned(device_)) return MissingCall{"aclrtMallocHost"};
    // The rounds that follow a load need its memory.
    load_.reset();
    if (!transfers_) transfers_.emplace(device_);
    return transfers_->round();
  }

  CardReport operator()(const LoadSetup& setup) {
    load_.emplace(backend_, setup);
    return LoadIsReady{};
  }
  CardReport operator()(const LoadTask& task) { return load_.value().run_slice(task.seconds); }

 private:
  const Backend& backend_;
  const Device& device_;
  std::optional<MemoryCheck> memory_;
  std::optional<TransferCheck> transfers_;
  std::optional<Load> load_;
};

}  // namespace opgauge
