#pragma once

#include <optional>
#include <vector>

#include "backend/backend.h"
#include "backend/device_tensor.h"

namespace opgauge {

// The first is NaN in every floating type, and neither 0 nor 1 in the others. What depends on a
// byte that was never written comes out differently under the second.
inline constexpr std::byte kFirstFiller{0xFF};
inline constexpr std::byte kSecondFiller{0x5A};

// How many bytes past the end of a buffer of this size the product's kernels may write.
int64_t padding_after(int64_t bytes, Product product);

// The tensors of a case, on a device. Throws OutOfMemory.
class CaseTensors {
 public:
  CaseTensors(const Backend& backend, const Case& test_case, uint64_t seed);

  const DeviceTensor& operator[](const Operand& operand) const;
  DeviceTensor& output() { return tensors_.at(output_).value(); }
  const DeviceTensor& output() const { return tensors_.at(output_).value(); }

  // The inputs that are not also the output.
  std::vector<const DeviceTensor*> only_read() const;

  // "self was written in a gap at offset 7", if one of those is no longer as it was filled.
  OptionalError find_changed_input() const;

  // One for each operand; null for those that are not tensors.
  std::vector<void*> addresses() const;

  // Generates the inputs, and puts `filler` in every other byte.
  void fill(std::byte filler, Variation variation = Variation::kNone);

  // The same, after a launch that has left the inputs that it only reads unchanged.
  void refill(std::byte filler, Variation variation = Variation::kNone);

  // Gives each tensor another address. They must then be filled.
  void move();

  // The same bytes, by copying on the device.
  void enqueue_copy_from(const CaseTensors& twin);

 private:
  size_t place_of(const Operand& operand) const;

  const Case& case_;
  size_t output_;
  std::vector<std::optional<DeviceTensor>> tensors_;  // an alias has none of its own
};

}  // namespace opgauge
