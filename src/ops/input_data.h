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

  // This tells whether any variation but a probe changes a key at these positions of a walk.
  bool may_vary(const Indexer& walk, int64_t position, int64_t count) const;

  // This is Generator::fill(), but gives 1 for each byte of a bool that means true.
  void fill_values(const Indexer& walk, int64_t position, size_t count, std::byte* bytes) const;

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
