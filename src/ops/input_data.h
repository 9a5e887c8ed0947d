#pragma once

#include "ops/case.h"
#include "tensor/generator.h"

namespace opgauge {

// The contents of one input tensor, as a function that any part can be made from again. The
// generator's key is the row-major index, so that a layout does not change the values; only where
// elements may share an address is it the address.
struct InputData {
  InputData(const Case& test_case, const Operand& operand, uint64_t seed);

  void vary(Variation variation);

  // Whether any variation changes one of these keys.
  bool may_vary(std::span<const int64_t> some_keys) const;

  DType dtype;
  Generator generator;
  View keys;  // for each element of the tensor, its key

  View stored;       // the addresses to fill, rising in memory order
  View stored_keys;  // and the key for each

 private:
  KeyRange head_{};
  KeyRange middle_{};
  KeyRange tail_{};
};

}  // namespace opgauge
