#include "cuda/math/sinc.h"

#include "common/complex_sinc.h"
#include "cuda/ops/ops.h"
#include "cuda/run.h"

namespace aclnn::cuda {
namespace {

// This is not inlined, since the strided path would hold a copy for each element of a thread.
ACLNN_NOINLINE Complex<double> sinc_of_complex(Complex<double> z) {
  return complex_sinc(z.real, z.imag);
}

template <class T>
struct Sinc {
  using In = T;
  using Out = T;
  static constexpr int kInputs = 1;

  ACLNN_INLINE T operator()(std::array<T, kInputs> inputs) const {
    if constexpr (HalfType<T>) {
      return narrow<T>(approximate_sinc(widen(inputs[0])));
    } else if constexpr (std::is_same_v<T, Complex<float>>) {
      if (is_ordinary(inputs[0])) return ordinary_sinc(inputs[0]);
      return convert<T>(sinc_of_complex(convert<Complex<double>>(inputs[0])));
    } else if constexpr (ComplexType<T>) {
      return sinc_of_complex(inputs[0]);
    } else {
      return sinc(inputs[0]);
    }
  }
};

}  // namespace

void run_sinc(const Plan& plan, device::Stream* stream) {
  if (has_dtypes(plan, ACL_COMPLEX64, ACL_COMPLEX64)) {
    const Sinc<Complex<float>> op;
    if (!try_packed(plan, op, stream)) run_strided(plan, op, stream);
    return;
  }
  if (kind_of(plan.common) == Kind::kComplex) {
    return run_strided(plan, Sinc<Complex<double>>{}, stream);
  }
  if (plan.common == ACL_DOUBLE) return run(plan, Sinc<double>{}, stream);
  if (has_dtypes(plan, ACL_FLOAT16, ACL_FLOAT16)) return run(plan, Sinc<Float16>{}, stream);
  if (has_dtypes(plan, ACL_BF16, ACL_BF16)) return run(plan, Sinc<BFloat16>{}, stream);
  // In fp32 an integer is still an integer, so it gives exactly 1 or 0.
  run(plan, Sinc<float>{}, stream);
}

}  // namespace aclnn::cuda
