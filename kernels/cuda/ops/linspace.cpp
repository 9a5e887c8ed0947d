#include "common/line.h"
#include "cuda/ops/ops.h"
#include "cuda/run.h"

namespace aclnn::cuda {
namespace {

template <class T>
struct Linspace {
  using In = T;
  using Out = T;
  static constexpr int kInputs = 0;

  Line line;

  ACLNN_INLINE T operator()(int64_t index) const { return from_term(line.at<TermOf<T>>(index)); }

  ACLNN_INLINE std::array<T, kWidth<T>> pack(int64_t first) const {
    const double offset = line.offset_of(first);
    bool usual = first > 0 && first + kWidth<T> <= line.last_index();
    std::array<T, kWidth<T>> terms;
    ACLNN_UNROLL
    for (int i = 0; i < kWidth<T>; ++i) {
      terms[i] = from_term(line.estimate<TermOf<T>>(offset + i));
      if constexpr (std::is_integral_v<T>) {
        if (line.has_doubts() && line.is_doubtful<TermOf<T>>(offset + i)) usual = false;
      }
    }
    return usual ? terms : careful_pack(first);
  }

 private:
  ACLNN_INLINE static T from_term(TermOf<T> term) {
    if constexpr (HalfType<T>) {
      return narrow<T>(term);
    } else {
      return static_cast<T>(term);
    }
  }

  ACLNN_OUTLINE std::array<T, kWidth<T>> careful_pack(int64_t first) const {
    std::array<T, kWidth<T>> terms;
    ACLNN_NO_UNROLL
    for (int i = 0; i < kWidth<T>; ++i) terms[i] = (*this)(first + i);
    return terms;
  }
};

}  // namespace

void run_linspace(const Plan& plan, device::Stream* stream) {
  const Line line(plan.interval, plan.elements);
  visit_dtype(plan.out.dtype, [&]<class T>(T) {
    if constexpr ((kFloats | kIntegers).contains(kDTypeOf<T>)) {
      if (try_packed(plan, Linspace<T>{line}, stream)) return;
      run_strided(plan, Linspace<TermOf<T>>{line}, stream);
    }
  });
}

}  // namespace aclnn::cuda
