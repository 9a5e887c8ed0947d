// These libraries refuse what they export.
#include <acl/acl.h>

#include "libraries/planted/behaviour.h"

namespace planted {
namespace {

constexpr aclnnStatus kInvalid = 161002;
constexpr aclnnStatus kInner = 561103;

void refuse(Answer& answer, aclnnStatus status) {
  if (answer.call != nullptr) aclDestroyAclOpExecutor(*answer.executor);
  answer.status = status;
}

// Bad calls and empty tensors get the right answer, as they do before any kernel is looked for.
Behaviour refusing_from(int64_t elements, aclnnStatus status, const char* op) {
  return {.op = op, .prepare = [=](Answer& answer) {
            if (answer.call != nullptr && answer.call->out().count() >= elements)
              refuse(answer, status);
          }};
}

// It refuses bf16 with this status, and after any failed call it refuses everything.
Behaviour spoilt_by_a_failed_call(aclnnStatus status) {
  return {.op = "", .prepare = [=](Answer& answer) {
            static bool is_spoilt = false;
            if (is_spoilt) return refuse(answer, kInner);
            if (answer.call != nullptr && answer.call->dtype() == ACL_BF16) refuse(answer, status);
            is_spoilt = answer.status != 0;
          }};
}

// It lacks bf16, which is harmless. Apart from that, each 50th call has an inner error.
void fail_now_and_then(Answer& answer) {
  static int calls = 0;
  if (answer.call != nullptr && answer.call->dtype() == ACL_BF16) return refuse(answer, kInvalid);
  if (++calls % 50 == 0) refuse(answer, kInner);
}

// On a GPU too, the context is dead from then on.
void fault_for_good_in_phase_2(const Call& call) {
  call.run();
  if (call.dtype() != ACL_FLOAT16) return;
  *call.status = 361001;
  device_status = ACL_ERROR_RT_INTERNAL_ERROR;
}

Behaviour taking_any_weight(const Call::Change& change) {
  Behaviour behaviour = rewriting("Lerps", change);
  behaviour.takes_any_precision = true;
  return behaviour;
}

}  // namespace

Behaviours refusal_faults() {
  return {
      {"has_no_kernels", refusing_from(1, kInner, "")},
      {"has_no_kernel_package", refusing_from(1, 561112, "")},
      {"answers_all_with_561112",
       {.op = "", .prepare = [](Answer& answer) { refuse(answer, 561112); }}},
      {"sinc_has_no_large_kernel", refusing_from(100, kInner, "Sinc")},
      {"sinc_refuses_all", refusing_from(1, kInvalid, "Sinc")},
      {"sinc_refuses_large", refusing_from(100, kInvalid, "Sinc")},
      {"lerps_has_no_kernel", refusing_from(1, kInner, "Lerps")},
      {"spoilt_by_a_refusal", spoilt_by_a_failed_call(kInvalid)},
      {"spoilt_by_an_inner_error", spoilt_by_a_failed_call(kInner)},
      {"fails_now_and_then", {.op = "", .prepare = fail_now_and_then}},
      {"sticky_fault", {"", fault_for_good_in_phase_2}},
      {"takes_any_weight", taking_any_weight([](const Call& c, const Element& e) {
         return std::optional<Number>(e.a + c.scalar() * (e.b - e.a));
       })},
      {"rounds_another_weight",
       taking_any_weight([](const Call&, const Element&) { return std::nullopt; })},
      {"misreads_another_weight", taking_any_weight([](const Call& c, const Element& e) {
         return c.scalars.front().dtype == c.dtype() ? std::nullopt : std::optional<Number>(e.a);
       })},
  };
}

}  // namespace planted
