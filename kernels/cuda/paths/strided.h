// This path takes any strides and any types, with neighbouring threads on neighbouring elements.
#pragma once

#include "cuda/launch.h"
#include "cuda/layout.h"
#include "cuda/operation.h"

namespace aclnn::cuda {

// A thread takes this many elements of T, one from each slice.
template <class T>
constexpr uint32_t kSlices = sizeof(T) <= 4 ? 8 : 32 / sizeof(T);

// These are a thread's elements of one operand.
struct Series {
  std::byte* address;
  int64_t stride;
  uint32_t count;
};

// A short series repeats its last element. With no condition on them, the loads are all in flight
// together.
template <class T, uint32_t kCount>
ACLNN_INLINE std::array<T, kCount> load_series(Series series) {
  std::array<T, kCount> values;
  ACLNN_UNROLL
  for (uint32_t i = 0; i < kCount; ++i) {
    values[i] = load<T>(series.address);
    if (i + 1 < series.count) series.address += series.stride;
  }
  return values;
}

// This is convert(), with the GPU's own instructions for 16-bit floats.
template <class To, class From, size_t kCount>
ACLNN_INLINE std::array<To, kCount> convert_each(const std::array<From, kCount>& values) {
  std::array<To, kCount> results;
  ACLNN_UNROLL
  for (size_t i = 0; i < kCount; ++i) {
    if constexpr (HalfType<From>) {
      results[i] = convert<To>(widen(values[i]));
    } else if constexpr (HalfType<To>) {
      results[i] = narrow<To>(values[i]);
    } else {
      results[i] = convert<To>(values[i]);
    }
  }
  return results;
}

// These two functions are not inlined, so that their switch is compiled once for a type, not once
// for a use.
template <class T>
ACLNN_NOINLINE std::array<T, kSlices<T>> load_converted(Series series, aclDataType dtype) {
  return visit_dtype(dtype, [series]<class From>(From) -> std::array<T, kSlices<T>> {
    if constexpr (kKindOf<From> <= kKindOf<T>) {
      return convert_each<T>(load_series<From, kSlices<T>>(series));
    } else {
      return {};  // No input is promoted to an earlier kind.
    }
  });
}

template <class T>
ACLNN_NOINLINE void store_converted(void* address, aclDataType dtype, T value) {
  visit_dtype(dtype, [address, value]<class To>(To) { store(address, convert<To>(value)); });
}

template <class Op>
class StridedKernel {
 public:
  StridedKernel(const Chunk& chunk, const Op& op)
      : op_(op), slices_(make_slices(chunk.plan, kCount)), first_(chunk.first) {
    dtypes_.out = chunk.plan.out.dtype;
    for (int k = 0; k < Op::kInputs; ++k) dtypes_.inputs[k] = chunk.plan.inputs[k].dtype;
  }

  uint32_t blocks() const { return divide_up(slices_.first.cells, kThreads); }

  ACLNN_INLINE void run(uint32_t block, uint32_t thread) const {
    const uint32_t cell = block * kThreads + thread;
    if (cell >= slices_.first.cells) return;
    const IntDivider& spacing = slices_.spacing;
    const uint32_t place = spacing.remainder(cell);
    const uint32_t count = spacing.quotient(slices_.period - 1 - place) + 1;
    const auto addresses = slices_.first.at_by_offsets<Op::kInputs>(cell);

    if constexpr (Op::kInputs == 0) {
      const int64_t index = first_ + (spacing.quotient(cell) * slices_.period + place);
      ACLNN_NO_UNROLL
      for (uint32_t i = 0; i < count; ++i) {
        const uint32_t further = i * spacing.value();
        write(addresses.out + i * slices_.strides.out, op_(index + further));
      }
    } else {
      std::array<Inputs<Op>, kCount> inputs;
      ACLNN_UNROLL
      for (int k = 0; k < Op::kInputs; ++k) {
        const auto values =
            read({addresses.inputs[k], slices_.strides.inputs[k], count}, dtypes_.inputs[k]);
        ACLNN_UNROLL
        for (uint32_t i = 0; i < kCount; ++i) inputs[i][k] = values[i];
      }
      ACLNN_UNROLL
      for (uint32_t i = 0; i < kCount; ++i) {
        if (i >= count) break;
        write(addresses.out + i * slices_.strides.out, op_(inputs[i]));
      }
    }
  }

 private:
  using In = typename Op::In;
  using Out = typename Op::Out;
  static constexpr uint32_t kCount = kSlices<In>;

  ACLNN_INLINE static std::array<In, kCount> read(Series series, aclDataType dtype) {
    if (dtype == kDTypeOf<In>) return load_series<In, kCount>(series);
    if constexpr (HalfType<In>) {
      return convert_each<In>(load_converted<float>(series, dtype));
    } else {
      return load_converted<In>(series, dtype);
    }
  }

  ACLNN_INLINE void write(void* address, Out value) const {
    if (dtypes_.out == kDTypeOf<Out>) {
      store(address, value);
    } else {
      store_converted(address, dtypes_.out, value);
    }
  }

  Op op_;
  Slices slices_;
  PerOperand<aclDataType> dtypes_{};
  int64_t first_;
};

}  // namespace aclnn::cuda
