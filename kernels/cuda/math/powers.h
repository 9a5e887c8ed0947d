// The terms of a LogSpace, as operations. They are worked out in fp64 with a relative error under
// 2^-38, of which CUDA's exp2 and pow (documented at 1 and 2 ULP) take 2^-51. It is largest for a
// term at the ends of fp64's range, which magnifies the exponent's rounding most. That is far
// inside half an ULP of fp32, so a power that the output can hold comes out exact.
#pragma once

#include <array>
#include <cmath>
#include <limits>

#include "cuda/math/ramp.h"
#include "cuda/pack.h"

namespace aclnn::cuda {

// One exp2 for a pack and one product for each of its terms. Packs start at fixed indexes, so a
// term does not depend on the layout.
template <class T>
class GeometricPowers {
 public:
  using In = T;
  using Out = T;
  static constexpr int kInputs = 0;

  // If a pack spans few enough binades, then a first term that leaves the range of fp64 means that
  // all of them are outside that of fp32.
  static bool suits(const Sequence& sequence, const Ramp& exponents) {
    constexpr double kMaxPackBinades = 800;
    // False too for a base that is not positive and finite.
    return std::isfinite(sequence.start + sequence.end) &&
           std::abs(exponents.step() * std::log2(sequence.base)) * kCount <= kMaxPackBinades;
  }

  GeometricPowers(double base, const Ramp& exponents)
      : exponents_(exponents), log2_base_(std::log2(base)) {
    for (int i = 0; i < kCount; ++i) ratios_[i] = std::exp2(i * exponents.step() * log2_base_);
  }

  ACLNN_INLINE T operator()(int64_t index) const {
    const int64_t place = index & (kCount - 1);
    return term(anchor(index - place), place);
  }

  ACLNN_INLINE std::array<T, kWidth<T>> pack(int64_t first) const {
    const double scale = anchor(first);
    std::array<T, kCount> terms;
    ACLNN_UNROLL
    for (int i = 0; i < kCount; ++i) terms[i] = term(scale, i);
    return terms;
  }

 private:
  static constexpr int kCount = kWidth<T>;

  ACLNN_INLINE double anchor(int64_t index) const {
    return std::exp2(exponents_.along(index) * log2_base_);
  }

  ACLNN_INLINE T term(double scale, int64_t place) const {
    return narrow<T>(static_cast<float>(scale * ratios_[place]));
  }

  Ramp exponents_;
  double log2_base_;
  std::array<double, kCount> ratios_{};
};

ACLNN_OUTLINE double power(double base, double exponent) { return std::pow(base, exponent); }

// C's pow of the exact exponent, for any arguments.
struct GeneralPowers {
  using In = float;
  using Out = float;
  static constexpr int kInputs = 0;

  double base;
  Ramp exponents;

  ACLNN_INLINE float operator()(int64_t index) const {
    const double exponent = exponents.at(index);
    if (!std::signbit(base) || !std::isfinite(exponent) || exponents.is_end(index)) {
      return static_cast<float>(power(base, exponent));
    }
    // Rounding the exponent could change whether it is odd, or an integer at all.
    const Parity parity = exponents.parity(index);
    if (parity == Parity::kFraction && base != 0 && std::isfinite(base)) {
      return std::numeric_limits<float>::quiet_NaN();
    }
    const auto magnitude = static_cast<float>(power(-base, exponent));
    return parity == Parity::kOdd ? -magnitude : magnitude;
  }
};

}  // namespace aclnn::cuda
