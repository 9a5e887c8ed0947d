// These faults show only when a library is used as real callers use it. They have honest twins.
#include <acl/acl.h>

#include <cstring>
#include <deque>
#include <utility>

#include "libraries/planted/behaviour.h"

namespace planted {
namespace {

void replay_first_answer(const Call& call) {
  if (call.memo->launches > 1) return call.out().set_bytes(call.memo->answer);
  call.run();
  call.memo->answer = call.out().bytes();
}

// This remembers the latest answer of Sinc under at most this many bytes from each end of its
// input.
Behaviour caching_answers(size_t key_bytes) {
  return {"Sinc", [key_bytes](const Call& call) {
            static std::vector<std::byte> known_key;
            static std::vector<std::byte> answer;
            std::vector<std::byte> key = call.tensors.front().bytes();
            if (key.size() / 2 > key_bytes) {
              const auto kept = static_cast<ptrdiff_t>(key_bytes);
              key.erase(key.begin() + kept, key.end() - kept);
            }
            call.run();
            if (std::exchange(known_key, key) == key) return call.out().set_bytes(answer);
            answer = call.out().bytes();
          }};
}

// This is Lerps, with the weight that `weight_of` gives at the launch.
std::function<void(const Call&)> weighing(const std::function<Real(const Call&)>& weight_of) {
  return [weight_of](const Call& call) {
    const Real weight = weight_of(call);
    if (weight == call.scalar()) return call.run();
    call.rewrite([&](const Call&, const Element& e) { return e.a + weight * (e.b - e.a); });
  };
}

Real latest_weight = 0;

void keep_weight_in_a_static(Answer& answer) {
  if (answer.call != nullptr) latest_weight = answer.call->scalar();
}

// A cache of one plan, which holds the weight and the strides of `self`.
Behaviour caching_plans(bool key_has_weight, bool key_has_strides) {
  const auto prepare = [=](Answer& answer) {
    static std::optional<Call> cached;
    if (answer.call == nullptr) return;
    const Call& call = *answer.call;
    const Tensor& self = call.tensors.front();
    const bool hits = cached && cached->dtype() == call.dtype() &&
                      cached->tensors.front().shape == self.shape &&
                      (!key_has_weight || cached->scalar() == call.scalar()) &&
                      (!key_has_strides || cached->tensors.front().strides == self.strides);
    if (!hits) cached = call;
    call.memo->scalar = cached->scalar();
    call.memo->strides = cached->tensors.front().strides;
  };
  const auto launch = [](const Call& call) {
    Call planned = call;
    planned.tensors.front().strides = call.memo->strides;
    if (call.memo->strides != call.tensors.front().strides) return planned.rewrite(textbook);
    weighing([](const Call& c) { return c.memo->scalar.value(); })(call);
  };
  return {"Lerps", launch, prepare};
}

Behaviour answering_rebinding(std::string_view name, int status) {
  return {.op = "", .runtime = [=](std::string_view call) {
            const bool fits = name.empty() ? call.starts_with("aclSet") : call == name;
            return fits ? std::optional(status) : std::nullopt;
          }};
}

Behaviour clearing_the_output_first(bool minds_aliases) {
  return {"Sinc", [=](const Call& call) {
            const bool is_alias = call.out().data == call.tensors.front().data;
            if (!call.in_place && !(minds_aliases && is_alias)) {
              call.out().set_bytes(std::vector<std::byte>(call.out().bytes().size()));
            }
            call.run();
          }};
}

// Phase 1 of every operator leaves its choice of kernel in one static.
Behaviour choosing_kernels_in_a_static(bool minds_dtype) {
  static std::string chosen;
  const auto kernel_of = [=](const Call& call) {
    return minds_dtype ? std::to_string(call.dtype()) : call.op;
  };
  return {"",
          [=](const Call& call) {
            call.run_only_below(kernel_of(call) == chosen ? call.out().count() : 0);
          },
          [=](Answer& answer) {
            if (answer.call != nullptr) chosen = kernel_of(*answer.call);
          }};
}

// A call loses its work if it overtakes one that runs once.
Behaviour failing_to_overtake() {
  static std::deque<const Memo*> waiting;
  return {"Sinc",
          [](const Call& call) {
            std::erase(waiting, call.memo.get());
            const bool overtakes = !call.repeatable && call.out().count() <= 32 && !waiting.empty();
            call.run_only_below(overtakes ? 0 : call.out().count());
          },
          [](Answer& answer) {
            if (answer.call != nullptr) waiting.push_back(answer.call->memo.get());
          }};
}

// Large calls that run once keep the address of their first output.
void keep_address_when_large(const Call& call) {
  static const std::byte* first = nullptr;
  if (call.repeatable || call.out().count() < 1 << 20) return call.run();
  if (first == nullptr) first = call.out().data;
  call.run_only_below(call.out().data == first ? call.out().count() : 0);
}

Behaviour using_a_workspace(bool keeps_the_first) {
  constexpr size_t kBytes = 64;
  return {"Sinc",
          [=](const Call& call) {
            if (call.memo->launches == 1 || !keeps_the_first) call.memo->workspace = call.workspace;
            std::memset(call.memo->workspace, 0, kBytes);
            call.run();
          },
          [](Answer& answer) { *answer.workspace_size = kBytes; }};
}

}  // namespace

Behaviours state_faults() {
  return {
      {"replays_first_answer", {"", replay_first_answer}},
      {"caches_by_a_few_bytes", caching_answers(64)},
      {"caches_by_all_bytes", caching_answers(SIZE_MAX)},
      {"single_use_fails_when_large", rewriting("",
                                                [](const Call& c, const Element& e) {
                                                  return !c.repeatable && e.index >= 4096
                                                             ? std::optional<Number>(0)
                                                             : std::nullopt;
                                                })},
      {"plan_in_a_static",
       {"Lerps", weighing([](const Call&) { return latest_weight; }), keep_weight_in_a_static}},
      {"scalar_read_in_phase_2",
       {"Lerps", weighing([](const Call& c) { return value_in(c.scalars.front().handle); })}},
      {"plan_key_lacks_weight", caching_plans(false, true)},
      {"plan_key_lacks_strides", caching_plans(true, false)},
      {"plan_key_is_whole", caching_plans(true, true)},
      {"input_rebinding_ignored", answering_rebinding("aclSetInputTensorAddr", 0)},
      {"output_rebinding_ignored", answering_rebinding("aclSetOutputTensorAddr", 0)},
      {"tensor_rebinding_ignored", answering_rebinding("aclSetTensorAddr", 0)},
      {"rebinding_refused", answering_rebinding("", 561000)},
      {"clears_output_first", clearing_the_output_first(false)},
      {"clears_output_unless_alias", clearing_the_output_first(true)},
      {"operator_in_a_static", choosing_kernels_in_a_static(false)},
      {"dtype_in_a_static", choosing_kernels_in_a_static(true)},
      {"fails_to_overtake", failing_to_overtake()},
      {"large_plan_keeps_its_address", {"Sinc", keep_address_when_large}},
      {"keeps_its_first_workspace", using_a_workspace(true)},
      {"takes_each_workspace", using_a_workspace(false)},
  };
}

}  // namespace planted
