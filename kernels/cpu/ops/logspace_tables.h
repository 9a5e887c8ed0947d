// The CPU computes one pow for 4096 terms of a LogSpace, and takes the rest from two tables. A GPU
// thread has only a few terms, so the CUDA library needs no such tables.
#pragma once

#include <array>
#include <cstdint>

#include "common/logspace.h"
#include "cpu/kernel.h"

namespace aclnn::cpu {

class LogSpaceTables {
 public:
  static constexpr int64_t kSegment = kStrip * kStrip;

  LogSpaceTables(const Sequence& sequence, int64_t steps);

  int64_t steps() const { return steps_; }
  const LogSpaceTerms& terms() const { return terms_; }

  // In a geometric sequence, term (s * kSegment + j * kStrip + k) is terms().at(s * kSegment) *
  // strip_ratios()[j] * ratios()[k]. The relative error is under 2^-38, and is largest at the last
  // term of the steepest segment. That is far inside half an ULP of fp32, so a power that the
  // output can hold comes out exact.
  bool is_geometric() const { return geometric_; }
  const std::array<double, kStrip>& ratios() const { return ratios_; }
  const std::array<double, kStrip>& strip_ratios() const { return strip_ratios_; }

 private:
  LogSpaceTerms terms_;
  int64_t steps_;
  bool geometric_ = false;
  // The tables are set only for a geometric sequence: clearing them takes a tenth of a small call.
  alignas(64) std::array<double, kStrip> ratios_;
  std::array<double, kStrip> strip_ratios_;
};

}  // namespace aclnn::cpu
