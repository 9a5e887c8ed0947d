// A kernel sees only dense arrays of its own types, a whole number of strips long. run() takes
// care of strides, broadcasting, other types, tails and threads.
#pragma once

#include <array>
#include <cstdint>

#include "api/plan.h"

namespace aclnn::cpu {

constexpr int64_t kStrip = 64;  // A strip has this many elements.

// The distance is in bytes, along an array in memory.
constexpr int32_t kPrefetchDistance = 2048;

// A kernel prefetches this many bytes past each strip. 0 suits a buffer: what lies past one may be
// another thread's, or not mapped, and prefetching either is slow.
struct Lookahead {
  std::array<int32_t, kMaxInputs> inputs{};
  int32_t out = 0;
};

// The output may be one of the inputs, so read an element before writing it.
struct KernelArgs {
  std::array<const void*, kMaxInputs> inputs{};
  void* out = nullptr;
  int64_t count = 0;
  int64_t first = 0;  // In a plan with no inputs, this is the row-major index of out[0].
  const void* parameters = nullptr;
  Lookahead ahead{};
  // The kernel may use streaming stores, and its caller then fences them.
  bool streams = false;

  template <class T>
  const T* input(int index) const {
    return static_cast<const T*>(inputs[index]);
  }
  template <class T>
  T* output() const {
    return static_cast<T*>(out);
  }
  template <class T>
  const T& parameter() const {
    return *static_cast<const T*>(parameters);
  }
};

using KernelFunction = void (*)(const KernelArgs&);

struct Kernel {
  KernelFunction function = nullptr;
  aclDataType input_type = ACL_DT_UNDEFINED;
  aclDataType output_type = ACL_DT_UNDEFINED;
  const void* parameters = nullptr;
  int64_t cost = 1;  // This time per byte, relative to a cached copy, decides when threads pay.
  bool only_copies = false;
};

void run(const Plan& plan, const Kernel& kernel);

// This fails for a cast that no operator needs.
KernelFunction conversion(aclDataType from, aclDataType to);

}  // namespace aclnn::cpu
