#pragma once

#include <array>
#include <cstdint>

#include "cpu/kernel.h"

namespace aclnn::cpu {

// A kernel with casts on either side, which takes dense arrays of the plan's own types and of any
// length. A tail is padded to a strip, so that every element goes through the same instructions.
class Pipeline {
 public:
  Pipeline(const Plan& plan, const Kernel& kernel);

  void operator()(const Span& span) const;

 private:
  struct Port {
    int64_t size = 0;
    KernelFunction cast = nullptr;
  };

  void run_with_casts(const Span& span) const;
  void run_strips(const Span& span) const;
  void run_tail(const Span& span) const;
  Span slice(Span span, int64_t start, int64_t count) const;

  KernelFunction function_;
  int input_count_;
  bool has_casts_ = false;
  std::array<Port, kMaxInputs> inputs_{};
  Port out_;
};

}  // namespace aclnn::cpu
