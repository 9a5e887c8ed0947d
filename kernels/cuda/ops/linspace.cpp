#include "common/linspace.h"
#include "cuda/ops/ops.h"
#include "cuda/run.h"

namespace aclnn::cuda {
namespace {

template <class T>
struct Linspace {
  using In = T;
  using Out = T;
  static constexpr int kInputs = 0;

  LinspaceTerms line;

  ACLNN_INLINE T operator()(int64_t index) const { return from_term(line.at<TermOf<T>>(index)); }

  ACLNN_INLINE std::array<T, kWidth<T>> pack(int64_t first) const {
    const double offset = line.offset_of(first);
    if (needs_slow_path(first)) return slow_pack(first).values();
    std::array<T, kWidth<T>> terms;
    ACLNN_UNROLL
    for (int i = 0; i < kWidth<T>; ++i) terms[i] = from_term(line.estimate<TermOf<T>>(offset + i));
    return terms;
  }

 private:
  ACLNN_INLINE static T from_term(TermOf<T> term) {
    if constexpr (HalfType<T>) {
      return narrow<T>(term);
    } else {
      return static_cast<T>(term);
    }
  }

  ACLNN_INLINE bool needs_slow_path(int64_t first) const {
    if constexpr (std::is_integral_v<T>) {
      if (!line.may_need_exact_math()) return false;
      ACLNN_NO_UNROLL
      for (int i = 0; i < kWidth<T>; ++i) {
        if (line.needs_exact_math<TermOf<T>>(line.offset_of(first + i))) return true;
      }
      return false;
    } else {
      return first == 0 || first + kWidth<T> > line.last_index();
    }
  }

  ACLNN_NOINLINE Pack<T> slow_pack(int64_t first) const {
    std::array<T, kWidth<T>> terms;
    ACLNN_NO_UNROLL
    for (int i = 0; i < kWidth<T>; ++i) terms[i] = (*this)(first + i);
    return Pack<T>::of(terms);
  }
};

template <class T>
void linspace_as(const Plan& plan, device::Stream* stream) {
  const LinspaceTerms line(plan.interval, plan.elements);
  if (try_packed(plan, Linspace<T>{line}, stream)) return;
  run_strided(plan, Linspace<TermOf<T>>{line}, stream);
}

}  // namespace

void run_linspace(const Plan& plan, device::Stream* stream) {
  // clang-format off
  switch (plan.out.dtype) {
    case ACL_INT8: return linspace_as<int8_t>(plan, stream);
    case ACL_UINT8: return linspace_as<uint8_t>(plan, stream);
    case ACL_INT16: return linspace_as<int16_t>(plan, stream);
    case ACL_INT32: return linspace_as<int32_t>(plan, stream);
    case ACL_INT64: return linspace_as<int64_t>(plan, stream);
    case ACL_FLOAT16: return linspace_as<Float16>(plan, stream);
    case ACL_BF16: return linspace_as<BFloat16>(plan, stream);
    case ACL_FLOAT: return linspace_as<float>(plan, stream);
    default: return linspace_as<double>(plan, stream);
  }
  // clang-format on
}

}  // namespace aclnn::cuda
