#include "check/second_call.h"

#include <algorithm>

namespace opgauge {
namespace {

// Room for 32 elements of the widest type, and for what a kernel may write past them.
constexpr size_t kBytesForATensor = 1024;

Case unlike(Case test_case) {
  const int64_t elements = element_count(test_case.output().shape) == 16 ? 32 : 16;
  for (Operand& operand : test_case.operands) {
    operand.shape = {elements};
    operand.layout = {};
    operand.alias.reset();
    // Every type holds 0 and 1.
    operand.value = operand.passed_value() == 1 ? 0 : 1;
    if (operand.argument->role == Role::kCount) operand.value = elements;
  }
  return test_case;
}

}  // namespace

SecondCall::SecondCall(const Backend& backend, const Case& model)
    : backend_(backend),
      case_(unlike(model)),
      tensors_(backend.device(), (model.operands.size() + 1) * kBytesForATensor) {
  // An empty case proves no kernel, so the library may still refuse this one in phase 2.
  if (!model.needs_a_kernel()) return;
  try {
    prepare();
  } catch (const Refusal&) {
    return;  // Whether it may refuse such a call is for a case of that kind to say.
  }
}

void SecondCall::launch() {
  if (call_) result_ = run();
}

bool SecondCall::is_the_same_alone() {
  if (result_.empty()) return true;
  prepare();
  return run() == result_;
}

void SecondCall::prepare() {
  std::vector<void*> addresses;
  while (addresses.size() < case_.operands.size()) {
    addresses.push_back(tensors_.data() + (addresses.size() + 1) * kBytesForATensor);
  }
  call_.emplace(backend_.device(), backend_.entry_point(*case_.op), case_, addresses,
                PreparedCall::Executor::kSingleUse);
}

std::vector<std::byte> SecondCall::run() {
  // Repeated, each of these bytes is an ordinary number in every type.
  constexpr size_t kFirstByte = 0x3C;
  const Device& device = backend_.device();
  std::vector<std::byte> bytes(tensors_.size());
  for (size_t i = 0; i * kBytesForATensor < bytes.size(); ++i) {
    std::fill_n(&bytes[i * kBytesForATensor], kBytesForATensor, std::byte(kFirstByte + i));
  }
  device.upload(tensors_.data(), bytes);

  std::optional<DeviceBuffer> workspace;
  const uint64_t size = call_->workspace_size();
  if (size > 0) workspace.emplace(device, size + kBytesForATensor);
  call_->launch(workspace ? workspace->data() : nullptr);
  call_.reset();

  const Operand& output = case_.output();
  bytes.resize(element_count(output.shape) * size_of(output.dtype));
  device.download(bytes,
                  tensors_.data() + (&output - case_.operands.data() + 1) * kBytesForATensor);
  return bytes;
}

}  // namespace opgauge
