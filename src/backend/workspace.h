#pragma once

#include <optional>

#include "backend/backend.h"
#include "backend/device_tensor.h"
#include "backend/prepared_call.h"

namespace opgauge {

// The scratch memory of the calls of one case, between guard zones.
class Workspace {
 public:
  Workspace(const Backend& backend, const Case& test_case) : backend_(backend), case_(test_case) {}

  // Takes the size that the call asks for. Throws OutOfMemory or Refusal.
  void fit(const PreparedCall& call);

  // Null if the size is 0.
  void* address() const { return memory_ ? memory_->address() : nullptr; }

  void fill(std::byte filler);

  // Takes another address, and must then be filled.
  void move();

  // Where a guard zone was written, if anywhere.
  std::optional<std::string> find_overrun() const;

 private:
  const Backend& backend_;
  const Case& case_;
  uint64_t size_ = 0;
  std::optional<DeviceTensor> memory_;
};

}  // namespace opgauge
