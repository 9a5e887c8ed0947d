// These macros let one source compile for a GPU and for the host.
#pragma once

#ifdef __CUDACC__
#define ACLNN_INLINE __host__ __device__ __forceinline__
#define ACLNN_ALWAYS_INLINE ACLNN_INLINE
#define ACLNN_NOINLINE __host__ __device__ inline __noinline__
#else
#define ACLNN_INLINE inline
#define ACLNN_ALWAYS_INLINE [[gnu::always_inline]] inline
#define ACLNN_NOINLINE [[gnu::noinline]] inline
#endif

#ifdef __CUDA_ARCH__
#define ACLNN_UNROLL _Pragma("unroll")
#define ACLNN_NO_UNROLL _Pragma("unroll 1")
#else
#define ACLNN_UNROLL
#define ACLNN_NO_UNROLL
#endif
