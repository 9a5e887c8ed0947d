#pragma once

#include "ops/case.h"
#include "tensor/generator.h"

namespace opgauge {

// This generates one input tensor, and can make any part of it again. The generator's key is the
// row-major index, so a layout does not change the values. Where elements may share an address, the
// key is the address.
struct InputData {
  InputData(const Case& test_case, const Operand& operand, uint64_t seed);

  void vary(Variation variation);

  // This tells whether any variation but a probe changes one of these keys.
  bool may_vary(std::span<const int64_t> some_keys) const;

  // This is Generator::fill(), but gives 1 for each byte of a bool that means true.
  void fill_values(std::span<const int64_t> some_keys, std::byte* bytes) const;

  DType dtype;
  Generator generator;
  View keys;  // This view gives each element's key.

  View stored;       // These addresses are filled, in memory order.
  View stored_keys;  // This view gives the key for each of those addresses.

 private:
  KeyRange head_{};
  KeyRange middle_{};
  KeyRange tail_{};
  std::vector<std::pair<Variation, Probe>> probes_;
};

}  // namespace opgauge
