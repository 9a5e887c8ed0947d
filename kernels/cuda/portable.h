// Every instruction that differs between the GPU and the host is in this file.
#pragma once

#include <cstdint>
#include <type_traits>

#include "api/element.h"
#include "common/inline.h"

namespace aclnn::cuda {

template <class T>
ACLNN_INLINE float widen(T value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, Float16>) {
    float result;
    asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(value.bits));
    return result;
  }
#endif
  return convert<float>(value);
}

// The GPU and the host give the same bits, except for a NaN. The two-at-once conversions are the
// faster ones.
template <class T>
ACLNN_INLINE T narrow(float value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  if constexpr (HalfType<T>) {
    uint32_t both;
    if constexpr (std::is_same_v<T, Float16>) {
      asm("cvt.rn.f16x2.f32 %0, %1, %1;" : "=r"(both) : "f"(value));
    } else {
      asm("cvt.rn.bf16x2.f32 %0, %1, %1;" : "=r"(both) : "f"(value));
    }
    return {static_cast<uint16_t>(both)};
  }
#endif
  return convert<T>(value);
}

// The result is within 1 ULP on the GPU, if `value` and its reciprocal are normal.
ACLNN_INLINE float approximate_reciprocal(float value) {
#ifdef __CUDA_ARCH__
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
#else
  return 1 / value;
#endif
}

// A GPU faults on a misaligned access. The host must too, or its tests would prove nothing.
template <class T>
ACLNN_INLINE T* aligned_as(void* address) {
#ifndef __CUDA_ARCH__
  if (reinterpret_cast<uintptr_t>(address) % alignof(T) != 0) __builtin_trap();
#endif
  return static_cast<T*>(address);
}

}  // namespace aclnn::cuda
