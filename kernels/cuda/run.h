// These functions choose a path for an operation, and queue it.
#pragma once

#include "cuda/launch.h"
#include "cuda/layout.h"
#include "cuda/paths/packed.h"
#include "cuda/paths/strided.h"
#include "cuda/paths/tiled.h"

namespace aclnn::cuda {

template <class Op>
bool has_own_dtypes(const Plan& plan) {
  return has_dtypes(plan, kDTypeOf<typename Op::In>, kDTypeOf<typename Op::Out>);
}

// The next two functions return false, having done nothing, unless the types and the layout suit
// them.
template <class Op>
bool try_packed(const Plan& plan, const Op& op, device::Stream* stream) {
  if (!has_own_dtypes<Op>(plan) || !has_packed_rows(plan, kWidth<typename Op::In>)) return false;
  for (const Chunk& chunk : split(plan)) launch(PackedKernel(chunk, op), stream);
  return true;
}

template <class Op>
bool try_tiled(const Plan& plan, const Op& op, device::Stream* stream) {
  const std::optional<Plan> arranged = arrange_for_tiles(plan);
  if (!has_own_dtypes<Op>(plan) || !arranged) return false;
  for (const Chunk& chunk : split(*arranged)) launch(TiledKernel(chunk.plan, op), stream);
  return true;
}

// This takes any layout, and converts from and to any types.
template <class Op>
void run_strided(const Plan& plan, const Op& op, device::Stream* stream) {
  for (const Chunk& chunk : split(plan)) launch(StridedKernel(chunk, op), stream);
}

template <class Op>
void run(const Plan& plan, const Op& op, device::Stream* stream) {
  if (try_packed(plan, op, stream)) return;
  if constexpr (Op::kInputs > 0) {
    if (try_tiled(plan, op, stream)) return;
  }
  run_strided(plan, op, stream);
}

}  // namespace aclnn::cuda
