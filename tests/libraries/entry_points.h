#pragma once

#include <aclnnop/aclnn_le_scalar.h>
#include <aclnnop/aclnn_lerp_scalar.h>
#include <aclnnop/aclnn_logspace.h>
#include <aclnnop/aclnn_lt_tensor.h>
#include <aclnnop/aclnn_sinc.h>

// For libraries that wrap every entry point: X(name, (parameters), (arguments)).
#define UNPACK(...) __VA_ARGS__
// clang-format off
#define SINC_ENTRY_POINTS(X) \
  X(aclnnSinc, (const aclTensor* self, aclTensor* out), (self, out)) \
  X(aclnnInplaceSinc, (const aclTensor* selfRef), (selfRef))
#define ALL_ENTRY_POINTS(X) \
  SINC_ENTRY_POINTS(X) \
  X(aclnnLerps, (const aclTensor* self, const aclTensor* end, const aclScalar* weight, aclTensor* out), (self, end, weight, out)) \
  X(aclnnInplaceLerps, (aclTensor* selfRef, const aclTensor* end, const aclScalar* weight), (selfRef, end, weight)) \
  X(aclnnLeScalar, (const aclTensor* self, const aclScalar* other, aclTensor* out), (self, other, out)) \
  X(aclnnInplaceLeScalar, (aclTensor* selfRef, const aclScalar* other), (selfRef, other)) \
  X(aclnnLtTensor, (const aclTensor* self, const aclTensor* other, aclTensor* out), (self, other, out)) \
  X(aclnnInplaceLtTensor, (const aclTensor* selfRef, const aclTensor* other), (selfRef, other)) \
  X(aclnnLogSpace, (const aclScalar* start, const aclScalar* end, int64_t steps, double base, const aclTensor* result), (start, end, steps, base, result))
// clang-format on
