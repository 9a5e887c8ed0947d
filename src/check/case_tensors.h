#pragma once

#include <optional>
#include <vector>

#include "check/device_tensor.h"

namespace opgauge {

// The tensors of a case, on a device. Throws OutOfMemory.
class CaseTensors {
 public:
  CaseTensors(const Device& device, const Case& test, uint64_t seed);

  const DeviceTensor& operator[](const Operand& operand) const;

  // One for each operand; null for those that are not tensors.
  std::vector<void*> addresses() const;

  // Generates the inputs, and puts `filler` in every other byte.
  void fill(std::byte filler);

  // The same, after a run that has left the inputs that it only reads unchanged.
  void refill(std::byte filler);

  // The same bytes, by copying on the device.
  void enqueue_copy_from(const CaseTensors& twin) const;

 private:
  const Case& case_;
  std::vector<std::optional<DeviceTensor>> tensors_;
};

}  // namespace opgauge
