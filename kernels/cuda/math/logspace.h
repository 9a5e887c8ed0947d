// These operations compute the terms of a LogSpace in fp64. The relative error is under 2^-38, of
// which CUDA's exp2 and pow (documented at 1 and 2 ULP) take 2^-51. It is largest at the ends of
// the range of fp64, which magnify the exponent's rounding most. That is far inside half an ULP of
// fp32, so a power that the output can hold comes out exact.
#pragma once

#include <array>
#include <cmath>

#include "common/logspace.h"
#include "cuda/pack.h"

namespace aclnn::cuda {

// A pack costs one exp2, and one product for each term. Packs start at fixed indexes, so a term
// does not depend on the layout.
template <class T>
class GeometricLogSpace {
 public:
  using In = T;
  using Out = T;
  static constexpr int kInputs = 0;

  static bool suits(const LogSpaceTerms& terms) {
    return LogSpaceTerms::can_multiply(terms.log2_ratio(), kCount);
  }

  GeometricLogSpace(double base, const LogSpaceTerms& terms)
      : terms_(terms), log2_base_over_intervals_(std::log2(base) / terms.intervals()) {
    const double log2_ratio = terms.log2_ratio();
    for (int i = 0; i < kCount; ++i) ratios_[i] = std::exp2(i * log2_ratio);
  }

  ACLNN_INLINE T operator()(int64_t index) const {
    const int64_t place = index & (kCount - 1);
    return term(first_term(index - place), place);
  }

  ACLNN_INLINE std::array<T, kWidth<T>> pack(int64_t first) const {
    const double scale = first_term(first);
    std::array<T, kCount> terms;
    ACLNN_UNROLL
    for (int i = 0; i < kCount; ++i) terms[i] = term(scale, i);
    return terms;
  }

 private:
  static constexpr int kCount = kWidth<T>;

  // Every pack needs this, so it avoids the division and the pow of LogSpaceTerms::at().
  ACLNN_INLINE double first_term(int64_t index) const {
    const double scaled_exponent = terms_.exponent_times_intervals(static_cast<double>(index));
    return std::exp2(scaled_exponent * log2_base_over_intervals_);
  }

  ACLNN_INLINE T term(double scale, int64_t place) const {
    return narrow<T>(static_cast<float>(scale * ratios_[place]));
  }

  LogSpaceTerms terms_;
  double log2_base_over_intervals_;
  std::array<double, kCount> ratios_{};
};

// This takes any arguments, and costs one pow for each term.
struct GeneralLogSpace {
  using In = float;
  using Out = float;
  static constexpr int kInputs = 0;

  LogSpaceTerms terms;

  ACLNN_INLINE float operator()(int64_t index) const { return static_cast<float>(terms.at(index)); }
};

}  // namespace aclnn::cuda
