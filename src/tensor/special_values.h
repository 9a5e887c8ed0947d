#pragma once

#include <cstdint>
#include <vector>

#include "tensor/dtype.h"

namespace opgauge {

// The same for every type, so that two tensors of any types cross all their values.
inline constexpr size_t kSpecialValueCount = 48;

// The bits of the values at which operators on a real type most often go wrong.
std::vector<uint64_t> special_values(DType dtype);

// The same values, but those that have several bit patterns get the unusual ones: NaNs of both
// signs and many payloads, and bool bytes above 1.
std::vector<uint64_t> unusual_encodings(DType dtype);

}  // namespace opgauge
