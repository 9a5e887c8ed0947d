#pragma once

#include <cstdint>
#include <vector>

#include "tensor/dtype.h"

namespace opgauge {

// Every type has the same count, so that two tensors of any types cross all their values.
inline constexpr size_t kSpecialValueCount = 48;

// Operators on a real type most often go wrong at the values with these bits.
std::vector<uint64_t> special_values(DType dtype);

// These are the special values too, but with unusual bits where a value has several patterns: NaNs
// of both signs and many payloads, and bool bytes above 1.
std::vector<uint64_t> unusual_encodings(DType dtype);

}  // namespace opgauge
