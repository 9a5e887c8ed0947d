// This library has twelve operators of the catalogue, on real tensors of one dtype. It is honest
// unless PLANTED names a fault. Each fault is of a kind that a public library has had.
#include <aclnn/opdev/op_errno.h>

#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <numbers>
#include <string_view>

#include "api/scalar.h"
#include "libraries/call.h"
#include "support.h"

namespace {

using planted::Real;
using planted::Tensor;

bool has_fault(std::string_view name) {
  static const char* const fault = std::getenv("PLANTED");
  return fault != nullptr && fault == name;
}

// Each kernel gets its elements exactly, since a Real holds any 64-bit integer.
using Kernel = std::function<Real(Real a, Real b)>;

Real log1p_of(Real x, Real /*unused*/) {
  if (has_fault("log1p_cancels")) return std::log(1 + double(x));
  return std::log1p(x);
}

Real sigmoid_of(Real x, Real /*unused*/) {
  if (!has_fault("sigmoid_overflows")) return 1 / (1 + std::exp(-x));
  const Real grown = std::exp(float(x));
  return grown / (1 + grown);
}

Real softplus_of(Real x, Real beta, Real threshold) {
  const Real scaled = x * beta;
  if (has_fault("softplus_overflows")) return std::log1p(std::exp(float(scaled))) / beta;
  if (scaled > threshold) return x;
  return (std::max<Real>(scaled, 0) + std::log1p(std::exp(-std::abs(scaled)))) / beta;
}

// The fault's absolute error is at most 2^-24 everywhere, as a good polynomial's is.
Real erf_of(Real x, Real /*unused*/) {
  if (has_fault("erf_absolute_bound")) return std::copysign(1 - std::erfc(float(std::abs(x))), x);
  return std::erf(x);
}

Real exp_of(Real x, Real /*unused*/) {
  if (has_fault("exp_fp32_constant")) return std::exp2(x * std::numbers::log2e_v<float>);
  return std::exp(x);
}

Real fmod_of(Real a, Real b) {
  if (has_fault("fmod_through_fp32")) return std::fmod(float(a), float(b));
  return std::fmod(a, b);
}

Real power_of(Real base, Real exponent) {
  if (has_fault("power_by_logarithm") && base < 0) return std::exp(exponent * std::log(base));
  return std::pow(base, exponent);
}

// The fault multiplies by a reciprocal, so a whole quotient can land just beside its integer.
Real floor_divide_integers(Real a, Real b) {
  if (has_fault("quotient_rounded")) return std::floor(double(a) * (1 / double(b)));
  const Real rest = std::fmod(a, b);
  return (a - rest) / b - (rest != 0 && (rest < 0) != (b < 0) ? 1 : 0);
}

Real round_of(Real x, Real /*unused*/) {
  return has_fault("ties_away_from_zero") ? std::round(x) : std::nearbyint(x);
}

Real maximum_of(Real a, Real b) {
  if (std::isnan(a) && !has_fault("maximum_drops_first_nan")) return a;
  if (std::isnan(b) && has_fault("maximum_drops_second_nan")) return a;
  return a > b ? a : b;
}

Real logaddexp_of(Real a, Real b) {
  if (a == b && std::isinf(a) && (a > 0 || !has_fault("subtracts_infinite_maximum"))) return a;
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

// The fault rounds the bits with no test for NaN, so a NaN with a small payload becomes infinite.
uint16_t to_bf16(uint32_t bits) {
  const bool is_spared = !has_fault("cast_loses_nan") || (bits & 0x7f0000) != 0;
  if (is_spared) return aclnn::to_bfloat16(std::bit_cast<float>(bits)).bits;
  return static_cast<uint16_t>(aclnn::shift_right_to_nearest_even(bits, 16));
}

void cast_to_bf16(const Tensor& self, const Tensor& out) {
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    uint32_t bits = 0;
    std::memcpy(&bits, self.at(i), sizeof bits);
    const uint16_t result = to_bf16(bits);
    std::memcpy(out.at(i), &result, sizeof result);
  }
}

void apply(const Kernel& kernel, const Tensor& self, const Tensor& other, const Tensor& out) {
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    const auto element = [&](const Tensor& input) {
      return planted::load(input.dtype, input.at(i, out.shape)).real();
    };
    const Real result = kernel(element(self), element(other));
    // An integer divided by 0 has no value, and converting a NaN or an infinity is undefined.
    out.set(i, planted::is_floating(out.dtype) || std::isfinite(result) ? result : 0);
  }
}

// A unary operator passes `self` twice.
aclnnStatus prepare(const Kernel& kernel, aclnn::DTypeSet dtypes, const aclTensor* self,
                    const aclTensor* other, const aclTensor* out, uint64_t* size,
                    aclOpExecutor** executor) {
  if (self == nullptr || other == nullptr || out == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  const Tensor a(self);
  const Tensor b(other);
  const Tensor result(out);
  if (!dtypes.contains(a.dtype) || b.dtype != a.dtype || result.dtype != a.dtype ||
      example::broadcast(a.shape, b.shape) != result.shape) {
    return ACLNN_ERR_PARAM_INVALID;
  }
  return example::make_executor([=] { apply(kernel, a, b, result); }, size, executor);
}

constexpr aclnn::DTypeSet kWideIntegers = {ACL_INT32, ACL_INT64};
using aclnn::kFloats;
using aclnn::kFloatsUpTo32;

}  // namespace

#define PHASE_TWO(name)                                                                \
  extern "C" aclnnStatus name(void*, uint64_t, aclOpExecutor* executor, aclrtStream) { \
    return example::run_executor(executor);                                            \
  }

#define UNARY(name, kernel, dtypes)                                                         \
  extern "C" aclnnStatus name##GetWorkspaceSize(const aclTensor* self, aclTensor* out,      \
                                                uint64_t* size, aclOpExecutor** executor) { \
    return prepare(kernel, dtypes, self, self, out, size, executor);                        \
  }                                                                                         \
  PHASE_TWO(name)

#define BINARY(name, kernel, dtypes)                                                           \
  extern "C" aclnnStatus name##GetWorkspaceSize(const aclTensor* self, const aclTensor* other, \
                                                aclTensor* out, uint64_t* size,                \
                                                aclOpExecutor** executor) {                    \
    return prepare(kernel, dtypes, self, other, out, size, executor);                          \
  }                                                                                            \
  PHASE_TWO(name)

UNARY(aclnnLog1p, log1p_of, kFloats)
UNARY(aclnnSigmoid, sigmoid_of, kFloatsUpTo32)
UNARY(aclnnErf, erf_of, kFloats)
UNARY(aclnnExp, exp_of, kFloats)
UNARY(aclnnRound, round_of, kFloats | kWideIntegers)
BINARY(aclnnFmodTensor, fmod_of, kFloats | kWideIntegers)
BINARY(aclnnFloorDivide, floor_divide_integers, kWideIntegers)
BINARY(aclnnMaximum, maximum_of, kFloats | kWideIntegers)
BINARY(aclnnLogAddExp, logaddexp_of, kFloatsUpTo32)

extern "C" aclnnStatus aclnnSoftplusGetWorkspaceSize(const aclTensor* self, const aclScalar* beta,
                                                     const aclScalar* threshold, aclTensor* out,
                                                     uint64_t* size, aclOpExecutor** executor) {
  if (beta == nullptr || threshold == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  const auto kernel = [factor = aclnn::value_as<Real>(*beta),
                       limit = aclnn::value_as<Real>(*threshold)](Real x, Real /*unused*/) {
    return softplus_of(x, factor, limit);
  };
  return prepare(kernel, kFloatsUpTo32, self, self, out, size, executor);
}
PHASE_TWO(aclnnSoftplus)

extern "C" aclnnStatus aclnnPowTensorScalarGetWorkspaceSize(const aclTensor* self,
                                                            const aclScalar* exponent,
                                                            aclTensor* out, uint64_t* size,
                                                            aclOpExecutor** executor) {
  if (exponent == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  const auto kernel = [power = aclnn::value_as<Real>(*exponent)](Real x, Real /*unused*/) {
    return power_of(x, power);
  };
  return prepare(kernel, kFloats, self, self, out, size, executor);
}
PHASE_TWO(aclnnPowTensorScalar)

extern "C" aclnnStatus aclnnCastGetWorkspaceSize(const aclTensor* self, aclDataType dtype,
                                                 aclTensor* out, uint64_t* size,
                                                 aclOpExecutor** executor) {
  if (self == nullptr || out == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  const Tensor from(self);
  const Tensor to(out);
  if (from.dtype != ACL_FLOAT || dtype != ACL_BF16 || to.dtype != dtype || from.shape != to.shape)
    return ACLNN_ERR_PARAM_INVALID;
  return example::make_executor([=] { cast_to_bf16(from, to); }, size, executor);
}
PHASE_TWO(aclnnCast)
