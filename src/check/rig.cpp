#include "check/rig.h"

namespace opgauge {
namespace {

using Tensors = std::vector<std::optional<DeviceTensor>>;

Tensors allocate(const Device& device, const Case& test, uint64_t seed) {
  device.require_free(test.storage_bytes());
  Tensors tensors;
  for (const Operand& operand : test.operands) {
    std::optional<DeviceTensor>& tensor = tensors.emplace_back();
    if (!operand.argument->is_tensor()) continue;
    std::optional<InputData> input;
    if (operand.argument->is_read()) input.emplace(test, operand, seed);
    tensor.emplace(device, operand.dtype, operand.view(), std::move(input));
  }
  return tensors;
}

std::vector<void*> addresses_of(const Tensors& tensors) {
  std::vector<void*> addresses;
  for (const auto& tensor : tensors) addresses.push_back(tensor ? tensor->address() : nullptr);
  return addresses;
}

View workspace_view(const Call& call) {
  const uint64_t size = call.workspace_size();
  if (size > uint64_t{kMaxElements}) {
    throw Refusal("phase 1 asks for a workspace of " + std::to_string(size) + " bytes");
  }
  return make_view({static_cast<int64_t>(size)}, {});
}

}  // namespace

Rig::Rig(const Backend& backend, const Case& test, uint64_t seed)
    : case_(test),
      tensors_(allocate(backend.device(), test, seed)),
      call_(backend.device(), backend.entry_point(*test.op), test, addresses_of(tensors_)),
      workspace_(backend.device(), DType::kUint8, workspace_view(call_), std::nullopt) {}

void Rig::fill(std::byte filler) const {
  for (const auto& tensor : tensors_) {
    if (tensor) tensor->fill(filler);
  }
  workspace_.fill(filler);
}

void Rig::enqueue_copy_from(const Rig& twin) const {
  for (size_t i = 0; i < tensors_.size(); ++i) {
    if (tensors_[i]) tensors_[i]->enqueue_copy_from(*twin.tensors_[i]);
  }
}

const DeviceTensor& Rig::tensor(const Operand& operand) const {
  return *tensors_.at(&operand - case_.operands.data());
}

void* Rig::workspace_address() const {
  return call_.workspace_size() > 0 ? workspace_.address() : nullptr;
}

}  // namespace opgauge
