#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "backend/backend.h"
#include "backend/device_tensor.h"
#include "backend/prepared_call.h"

namespace opgauge {

// The first filler is NaN in every floating type, and neither 0 nor 1 in the other types. A result
// that depends on an unwritten byte comes out differently under the second filler.
inline constexpr std::byte kFirstFiller{0xFF};
inline constexpr std::byte kSecondFiller{0x5A};

// This holds the tensors of a case on a device. It throws OutOfMemory.
class CaseTensors {
 public:
  CaseTensors(const Backend& backend, const Case& test_case, uint64_t seed);

  // An output that is an alias shares the tensor of its input.
  DeviceTensor& operator[](const Operand& operand) {
    return tensors_.at(owner_of(operand)).value();
  }
  const DeviceTensor& operator[](const Operand& operand) const {
    return tensors_.at(owner_of(operand)).value();
  }

  const std::vector<const Operand*>& outputs() const { return outputs_; }
  // No output shares the buffer of these inputs.
  const std::vector<const Operand*>& read_only() const { return read_only_; }
  // An answer reads "self was written in a gap at offset 7".
  OptionalError find_changed_input() const;
  // Each operand has an address here, which is null unless the operand is a tensor.
  std::vector<void*> addresses() const;

  // This generates the inputs, and puts `filler` in every other byte.
  void fill(std::byte filler, Variation variation = Variation::kNone);
  // This is a quicker fill(), for use after a launch that left the read-only inputs unchanged.
  void refill(std::byte filler, Variation variation = Variation::kNone);
  // Each tensor gets another address, and must then be filled.
  void move();
  void enqueue_copy_from(const CaseTensors& twin);

 private:
  size_t owner_of(const Operand& operand) const {
    return operand.alias.value_or(case_.index_of(operand));
  }

  const Case& case_;
  std::vector<const Operand*> outputs_;
  std::vector<const Operand*> read_only_;
  std::vector<std::optional<DeviceTensor>> tensors_;
};

// The workspace is the scratch memory of one case's calls. It lies between guard zones.
class Workspace {
 public:
  Workspace(const Backend& backend, const Case& test_case) : backend_(backend), case_(test_case) {}

  // This takes the size that the call asks for. It throws OutOfMemory or Refusal.
  void fit(const PreparedCall& call);

  void* address() const { return memory_ ? memory_->address() : nullptr; }

  void fill(std::byte filler);

  // The workspace takes another address, and must then be filled.
  void move();

  // This says where a guard zone was written.
  OptionalError find_overrun() const;

 private:
  const Backend& backend_;
  const Case& case_;
  uint64_t size_ = 0;
  std::optional<DeviceTensor> memory_;
};

}  // namespace opgauge
