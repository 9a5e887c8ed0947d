#include "check/second_call.h"

#include <vector>

namespace opgauge {
namespace {

// Room for 128 elements of the widest type, and for what a kernel may write past them.
constexpr size_t kBytesForATensor = 4096;

Case unlike(Case test) {
  const int64_t elements = element_count(test.output().shape) == 64 ? 128 : 64;
  for (Operand& operand : test.operands) {
    operand.shape = {elements};
    operand.layout = {};
    operand.alias.reset();
    // Every type holds 0 and 1.
    operand.value = operand.passed_value() == 1 ? 0 : 1;
    if (operand.argument->role == Role::kCount) operand.value = elements;
  }
  return test;
}

}  // namespace

SecondCall::SecondCall(const Backend& backend, const Case& test)
    : device_(backend.device()), tensors_(device_, (test.operands.size() + 1) * kBytesForATensor) {
  // An empty case proves no kernel, so the library may still refuse this one in phase 2.
  if (!test.needs_a_kernel()) return;
  device_.upload(tensors_.data(), std::vector<std::byte>(tensors_.size()));
  std::vector<void*> addresses;
  while (addresses.size() < test.operands.size()) {
    addresses.push_back(tensors_.data() + (addresses.size() + 1) * kBytesForATensor);
  }
  try {
    call_.emplace(device_, backend.entry_point(*test.op), unlike(test), addresses,
                  Call::Executor::kSingleUse);
  } catch (const Refusal&) {
    return;  // Whether it may refuse such a call is for a case of that kind to say.
  }
}

void SecondCall::launch() {
  if (!call_) return;
  const uint64_t size = call_->workspace_size();
  if (size > 0) workspace_.emplace(device_, size + kBytesForATensor);
  call_->launch(workspace_ ? workspace_->data() : nullptr);
  call_.reset();
  workspace_.reset();
}

}  // namespace opgauge
