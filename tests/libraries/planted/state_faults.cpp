// Faults that show only when a library is used as real callers use it, and their honest twins.
#include <acl/acl.h>
#include <sys/mman.h>

#include <chrono>
#include <cstring>
#include <utility>

#include "libraries/planted/behaviour.h"

namespace planted {
namespace {

void replay_first_answer(const Call& call) {
  if (call.memo->launches > 1) return call.out().set_bytes(call.memo->answer);
  call.run();
  call.memo->answer = call.out().bytes();
}

// Remembers the latest answer of Sinc under at most this many bytes from each end of its input.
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

// Lerps, with the weight that `weight_of` gives at the launch.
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

// Phase 2 only queues the work. In order, it is done before whatever the stream is given next.
Behaviour queueing(bool in_order) {
  static std::vector<std::function<void()>> queue;
  return {.op = "",
          .launch = [](const Call& call) { queue.push_back(call.run); },
          .runtime =
              [=](std::string_view call) {
                if (in_order || call == "aclrtSynchronizeStream") {
                  for (const auto& work : std::exchange(queue, {})) work();
                }
                return std::optional<int>();
              }};
}

// Takes this much of the process's memory at each launch, untouched, until it has `most`.
Behaviour taking_memory(size_t bytes, size_t most) {
  return {"Sinc", [=](const Call& call) {
            static size_t taken = 0;
            constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
            if (taken < most && mmap(nullptr, bytes, PROT_WRITE, kFlags, -1, 0) != MAP_FAILED) {
              taken += bytes;
            }
            call.run();
          }};
}

// On the heap, which then grows in whichever later call needs the most.
Behaviour leaking_in_fp16(size_t bytes) {
  return {"Sinc", [=](const Call& call) {
            static std::vector<std::vector<std::byte>> lost;
            if (call.dtype() == ACL_FLOAT16) lost.emplace_back().reserve(bytes);
            call.run();
          }};
}

// From the launch whose number PLANTED_AFTER gives.
Behaviour leaking_on_the_device() {
  static int64_t launches = 0;
  return {
      .op = "",
      .launch =
          [](const Call& call) {
            ++launches;
            call.run();
          },
      .free_bytes =
          [] { return kDeviceBytes - (std::max<int64_t>(launches - planted_after(), 0) << 20); }};
}

// Another process takes 2 GB a second, whatever this one does.
size_t left_by_a_neighbour() {
  static const auto start = std::chrono::steady_clock::now();
  return kDeviceBytes -
         2 * std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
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
      {"queues_on_another_stream", queueing(false)},
      {"queues_on_the_stream", queueing(true)},
      {"leaks", taking_memory(50 << 20, SIZE_MAX)},
      {"leaks_a_little", taking_memory(1 << 20, SIZE_MAX)},
      {"fills_a_pool", taking_memory(10 << 20, 200 << 20)},
      {"leaks_in_fp16", leaking_in_fp16(50 << 20)},
      {"leaks_a_page_in_fp16", leaking_in_fp16(4096)},
      {"leaks_on_the_device", leaking_on_the_device()},
      {"has_a_greedy_neighbour", {.op = "", .free_bytes = left_by_a_neighbour}},
      {"never_frees",
       {.op = "",
        .runtime =
            [](std::string_view call) {
              return call == "aclrtFree" ? std::optional(0) : std::nullopt;
            }}},
  };
}

}  // namespace planted
