#pragma once

#include <deque>
#include <optional>

#include "check/rig.h"

namespace opgauge {

// Work that can be timed. It exists in several slots, each with memory of its own, so that one
// flush of the cache is good for as many cold samples. Each slot has been launched once.
class Workload {
 public:
  virtual ~Workload() = default;

  // Queues whatever undoes a launch.
  virtual void restore(size_t /*slot*/) {}

  // Host work that must precede a launch.
  virtual void arm(size_t /*slot*/) {}

  virtual void launch(size_t slot) = 0;
};

class OperatorWorkload final : public Workload {
 public:
  OperatorWorkload(const Backend& backend, const Case& test, uint64_t seed, size_t slots);

  void restore(size_t slot) override;
  void arm(size_t slot) override { rigs_[slot].arm(); }
  void launch(size_t slot) override { rigs_[slot].launch(); }

  double time_phase_one_us() const { return rigs_.front().time_phase_one_us(); }

 private:
  const Operand& output_;
  std::deque<Rig> rigs_;
  // In place, repeated launches would drive the input to a constant.
  std::optional<DeviceTensor> pristine_;
};

// The roof: a copy on the device, of random bytes.
class CopyWorkload final : public Workload {
 public:
  CopyWorkload(const Device& device, size_t bytes, size_t slots);

  void launch(size_t slot) override;

 private:
  const Device& device_;
  size_t bytes_;
  size_t pitch_;
  DeviceBuffer from_;
  DeviceBuffer to_;
};

}  // namespace opgauge
