#pragma once

#include <array>
#include <cstdint>

#include "cpu/kernel.h"

namespace aclnn::cpu {

// A pipeline is a kernel with casts on either side. It takes dense arrays of the plan's own types
// and of any length. A tail is padded to a strip, so that every element goes through the same
// instructions.
class Pipeline {
 public:
  Pipeline(const Plan& plan, const Kernel& kernel);

  void operator()(const KernelArgs& args) const;

 private:
  struct OperandCast {
    int64_t size = 0;
    KernelFunction cast = nullptr;
  };

  void run_with_casts(const KernelArgs& args) const;
  void run_strips(const KernelArgs& args) const;
  void run_tail(const KernelArgs& args) const;
  KernelArgs slice(KernelArgs args, int64_t start, int64_t count) const;

  KernelFunction function_;
  int input_count_;
  bool has_casts_ = false;
  std::array<OperandCast, kMaxInputs> inputs_{};
  OperandCast out_;
};

}  // namespace aclnn::cpu
