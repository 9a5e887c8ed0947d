// The terms of a LogSpace, as numbers.
#pragma once

#include <array>
#include <cstdint>

#include "api/plan.h"
#include "cpu/kernel.h"

namespace aclnn::cpu {

class Powers {
 public:
  static constexpr int64_t kSegment = kStrip * kStrip;

  Powers(const Sequence& sequence, int64_t steps);

  int64_t steps() const { return intervals_ + 1; }
  bool is_monotonic() const;

  // C's pow of the exact exponent, with a relative error under 2^-42. It is largest for a result at
  // the ends of double's range, which magnifies the exponent's rounding most.
  double at(int64_t index) const;

  // If so, term (s * kSegment + j * kStrip + k) is at(s * kSegment) * strip_ratios()[j] *
  // ratios()[k], with a relative error under 2^-38, largest at the last term of the steepest
  // segment. That is far inside half an ULP of fp32, so a power that the output can hold comes out
  // exact.
  bool is_geometric() const { return geometric_; }
  const std::array<double, kStrip>& ratios() const { return ratios_; }
  const std::array<double, kStrip>& strip_ratios() const { return strip_ratios_; }

 private:
  Sequence sequence_;
  int64_t intervals_;
  bool geometric_ = false;
  // Unset unless the sequence is geometric: clearing them would be a tenth of a small call.
  alignas(64) std::array<double, kStrip> ratios_;
  std::array<double, kStrip> strip_ratios_;
};

}  // namespace aclnn::cpu
