// These are faults in what is read and written, and where.
#include <cstring>

#include "libraries/planted/behaviour.h"

namespace planted {
namespace {

constexpr uint64_t kWorkspaceBytes = 256;

Behaviour afterwards(const std::function<void(const Call&)>& damage) {
  return {"", [damage](const Call& call) {
            call.run();
            if (call.out().count() > 0) damage(call);
          }};
}

// This computes as if the tensors lay otherwise than they do.
Behaviour misreading(const std::function<void(Call&)>& confuse) {
  return {"", [confuse](const Call& call) {
            Call confused = call;
            confused.run = [] {};
            confuse(confused);
            confused.rewrite(textbook);
          }};
}

void make_contiguous(Tensor& tensor) {
  int64_t stride = 1;
  for (size_t axis = tensor.shape.size(); axis-- > 0; stride *= tensor.shape[axis]) {
    tensor.strides[axis] = stride;
  }
}

std::byte* end_of(const Tensor& tensor) {
  return tensor.at(tensor.count() - 1) + tensor.element_size();
}

void overrun_to_block_and(const Call& call, int64_t more_bytes) {
  const int64_t bytes = end_of(call.out()) - call.out().data;
  std::memset(end_of(call.out()), 0, (32 - bytes % 32) % 32 + more_bytes);
}

Behaviour with_workspace(Behaviour behaviour) {
  behaviour.prepare = [](Answer& answer) {
    if (answer.call != nullptr) *answer.workspace_size = kWorkspaceBytes;
  };
  return behaviour;
}

// A zero changes sign, which only the comparison of two runs can see.
void flip_a_zero(const Call& call) {
  for (int64_t i = 0; i < call.out().count(); ++i) {
    if (call.out().get(i) == Real(0)) return call.out().set(i, -call.out().get(i));
  }
}

// One call in as many as PLANTED_AFTER gives goes wrong.
void rare_bit_flip(const Call& call) {
  static int64_t calls = 0;
  if (++calls % planted_after() == 0) *call.out().at(0) ^= std::byte{1};
}

void skip_nan_results(const Call& call) {
  const Tensor& out = call.out();
  std::array<std::byte, 16> before{};
  if (out.count() > 0) std::memcpy(before.data(), out.at(0), out.element_size());
  call.run();
  for (int64_t i = 0; i < out.count(); ++i) {
    if (std::isnan(out.get(i).real())) std::memcpy(out.at(i), before.data(), out.element_size());
  }
}

}  // namespace

Behaviours memory_faults() {
  return {
      {"writes_nothing", {"", [](const Call&) {}}},
      {"tail_unwritten", {"", [](const Call& c) { c.run_only_below(c.out().count() / 8 * 8); }}},
      {"nan_results_unwritten", {"Sinc", skip_nan_results}},
      {"index_31_bits", {"", [](const Call& c) { c.run_only_below(int64_t{1} << 31); }}},
      {"index_32_bits", {"", [](const Call& c) { c.run_only_below(int64_t{1} << 32); }}},
      {"true_is_0xff", afterwards([](const Call& c) {
         for (int64_t i = 0; c.out().dtype == ACL_BOOL && i < c.out().count(); ++i) {
           if (*c.out().at(i) != std::byte{0}) *c.out().at(i) = std::byte{0xFF};
         }
       })},
      {"overrun", afterwards([](const Call& c) { *end_of(c.out()) = std::byte{0}; })},
      {"overrun_with_ones", afterwards([](const Call& c) { *end_of(c.out()) = std::byte{0xFF}; })},
      // This is no fault on Ascend, whose allocator leaves that much room.
      {"fills_its_last_block", afterwards([](const Call& c) { overrun_to_block_and(c, 0); })},
      {"overruns_by_a_block", afterwards([](const Call& c) { overrun_to_block_and(c, 32); })},
      {"overruns_past_a_block", afterwards([](const Call& c) { overrun_to_block_and(c, 33); })},
      {"underrun", afterwards([](const Call& c) { c.out().data[-1] = std::byte{0}; })},
      {"fills_stride_gaps", afterwards([](const Call& c) {
         const Tensor& out = c.out();
         if (out.count() > 1 && out.strides.back() == 2)
           out.data[out.element_size()] = std::byte{0};
       })},
      {"input_used_as_scratch", afterwards([](const Call& c) {
         if (c.tensors.size() > 1) *c.tensors[c.in_place ? 1 : 0].data ^= std::byte{1};
       })},
      {"input_overrun",
       afterwards([](const Call& c) { *end_of(c.tensors.front()) = std::byte{0}; })},
      {"workspace_overrun", with_workspace(afterwards([](const Call& c) {
         std::memset(c.workspace, 0, kWorkspaceBytes + 1);
       }))},
      {"reads_stale_workspace", with_workspace(afterwards([](const Call& c) {
         if (*c.workspace != std::byte{0xFF}) flip_a_zero(c);
       }))},
      {"reads_past_the_tail", afterwards([](const Call& c) {
         const Tensor& self = c.tensors.front();
         const int64_t last = c.out().count() - 1;
         c.out().set(last, c.out().get(last) + Real(0) * load(self.dtype, end_of(self)));
       })},
      {"race", afterwards([](const Call& c) {
         static int launches = 0;
         if (++launches % 2 == 0) flip_a_zero(c);
       })},
      {"rare_bit_flip", afterwards(rare_bit_flip)},
      {"in_place_view_as_contiguous", misreading([](Call& c) {
         if (c.in_place) make_contiguous(c.tensors.front());
       })},
      {"cast_ignores_strides", misreading([](Call& c) {
         if (c.tensors[0].dtype != c.tensors[1].dtype) make_contiguous(c.tensors[0]);
       })},
      {"single_use_differs", afterwards([](const Call& c) {
         if (!c.repeatable) flip_a_zero(c);
       })},
      {"offset_ignored", misreading([](Call& c) {
         Tensor& self = c.tensors.front();
         self.data -= self.offset * self.element_size();
       })},
      {"rank_8_drops_an_axis", misreading([](Call& c) {
         if (c.tensors.front().shape.size() == 8) c.tensors.front().strides.front() = 0;
       })},
  };
}

}  // namespace planted
