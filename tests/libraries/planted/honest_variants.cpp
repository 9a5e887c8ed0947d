// Libraries that differ from ours and are not wrong.
#include <numbers>

#include "api/dtype.h"
#include "libraries/planted/behaviour.h"

namespace planted {
namespace {

using Result = std::optional<Number>;
constexpr Real kPi = std::numbers::pi_v<Real>;

Real textbook_lerp(aclDataType type, Real self, Real end, Real weight) {
  return as(type, self + as(type, as(type, weight) * as(type, end - self)));
}

template <class T>
Number textbook_complex_sinc(Number z) {
  const std::complex<T> t = std::complex<T>(z) * static_cast<T>(kPi);
  return Number(std::sin(t) / t);
}

Number textbook_sinc(aclDataType type, Number z) {
  if (z == Real(0)) return 1;
  if (type == ACL_COMPLEX64) return textbook_complex_sinc<float>(z);
  if (type == ACL_COMPLEX128) return textbook_complex_sinc<double>(z);
  if (!is_floating(type)) type = ACL_FLOAT;
  const Real t = as(type, as(type, kPi) * as(type, z.real()));
  return as(type, as(type, std::sin(static_cast<double>(t))) / t);
}

Real textbook_logspace(const Call& call, int64_t index) {
  const aclDataType type = call.dtype();
  const Real start = as(type, call.scalars[0].value);
  const Real end = as(type, call.scalars[1].value);
  const int64_t intervals = call.out().count() - 1;
  const Real step = intervals == 0 ? 0 : as(type, as(type, end - start) / intervals);
  return as(type, std::pow(double(as(type, call.base)),
                           double(as(type, start + as(type, index * step)))));
}

// At every step, as such a chip does.
Result saturate(const Call& call, const Element& element) {
  saturating = true;
  const Number value = textbook(call, element);
  return is_floating(call.out().dtype) ? as(call.out().dtype, value.real()) : value;
}

// An integer scalar is cast to an integer tensor's type, as PyTorch and the 950 do.
Result wrap_scalar(const Call& call, const Element& element) {
  if (is_floating(common_dtype(call)) || call.dtype() == ACL_BOOL) return std::nullopt;
  return element.a <= as(call.dtype(), call.scalar());
}

void refuse_bf16(Answer& answer) {
  if (answer.call == nullptr || answer.call->dtype() != ACL_BF16) return;
  aclDestroyAclOpExecutor(*answer.executor);
  answer.status = 161002;
}

void null_is_inner_error(Answer& answer) {
  if (answer.status == 161001 && answer.workspace_size != nullptr && answer.executor != nullptr) {
    answer.status = 561103;
  }
}

}  // namespace

aclDataType common_dtype(const Call& call) {
  if (call.scalars.empty()) return *aclnn::promote(call.dtype(), call.tensors[1].dtype);
  if (is_floating(call.dtype())) return call.dtype();
  const aclDataType scalar = call.scalars.front().dtype;
  return is_floating(scalar) ? ACL_FLOAT : *aclnn::promote(call.dtype(), scalar);
}

Number textbook(const Call& call, const Element& element) {
  if (call.op == "Lerps") return textbook_lerp(call.dtype(), element.a, element.b, call.scalar());
  if (call.op == "LogSpace") return textbook_logspace(call, element.index);
  if (call.op == "Sinc") {
    const bool stays_integer = call.in_place && !is_floating(call.dtype());
    return stays_integer ? Number(element.a == 0) : textbook_sinc(call.dtype(), element.self);
  }
  const aclDataType common = common_dtype(call);
  if (call.op == "LeScalar") return as(common, element.a) <= as(common, call.scalar());
  return as(common, element.a) < as(common, element.b);
}

// The last four are honest only under some contracts.
Behaviours honest_variants() {
  return {{"textbook", rewriting("", textbook)},
          {"saturates", rewriting("", saturate)},
          {"scalar_wraps", rewriting("LeScalar", wrap_scalar)},
          {"refuses_bf16", {.op = "", .prepare = refuse_bf16}},
          {"null_is_inner_error", {.op = "Sinc", .prepare = null_is_inner_error}}};
}

}  // namespace planted
