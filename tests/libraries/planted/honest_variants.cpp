// These libraries differ from ours, and are not wrong.
#include "libraries/planted/textbook.h"

namespace planted {
namespace {

using Result = std::optional<Number>;

// Such a chip saturates at every step.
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

// Only the first two are honest under every contract.
Behaviours honest_variants() {
  Behaviours all = {{"textbook_in_fp32", {"", [](const Call& call) { run_textbook_in({}, call); }}},
                    {"two_products",
                     {"", [](const Call& call) { run_textbook_in({.two_products = true}, call); }}},
                    {"textbook", {"", run_textbook}},
                    {"saturates", rewriting("", saturate)},
                    {"scalar_wraps", rewriting("LeScalar", wrap_scalar)},
                    {"refuses_bf16", {.op = "", .prepare = refuse_bf16}},
                    {"null_is_inner_error", {.op = "Sinc", .prepare = null_is_inner_error}}};
  all.merge(habits_of_an_a2());
  return all;
}

}  // namespace planted
