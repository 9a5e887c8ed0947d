#pragma once

#include "ops/case.h"
#include "tensor/generator.h"

namespace opgauge {

// The contents of one input tensor, as a function that any part can be made from again. The
// generator's key is the row-major index, so that a layout does not change the values; only where
// elements may share an address is it the address.
struct InputData {
  InputData(const Case& test, const Operand& operand, uint64_t seed);

  DType dtype;
  Generator generator;
  View keys;  // for each element of the tensor, its key

  View stored;       // the addresses to fill, rising in memory order
  View stored_keys;  // and the key for each
};

}  // namespace opgauge
