#include "check/case_tensors.h"

namespace opgauge {

CaseTensors::CaseTensors(const Device& device, const Case& test, uint64_t seed) : case_(test) {
  device.require_free(test.storage_bytes());
  for (const Operand& operand : test.operands) {
    std::optional<DeviceTensor>& tensor = tensors_.emplace_back();
    if (!operand.argument->is_tensor()) continue;
    std::optional<InputData> input;
    if (operand.argument->is_read()) input.emplace(test, operand, seed);
    tensor.emplace(device, operand.dtype, operand.view(), std::move(input));
  }
}

const DeviceTensor& CaseTensors::operator[](const Operand& operand) const {
  return tensors_.at(&operand - case_.operands.data()).value();
}

std::vector<void*> CaseTensors::addresses() const {
  std::vector<void*> result;
  result.reserve(tensors_.size());
  for (const auto& tensor : tensors_) result.push_back(tensor ? tensor->address() : nullptr);
  return result;
}

void CaseTensors::fill(std::byte filler) {
  for (auto& tensor : tensors_) {
    if (tensor) tensor->fill(filler);
  }
}

void CaseTensors::refill(std::byte filler) {
  for (size_t i = 0; i < tensors_.size(); ++i) {
    const Argument& argument = *case_.operands[i].argument;
    if (argument.is_written()) tensors_[i]->fill(filler);
    if (argument.role == Role::kInput) tensors_[i]->change_filler(filler);
  }
}

void CaseTensors::enqueue_copy_from(const CaseTensors& twin) const {
  for (size_t i = 0; i < tensors_.size(); ++i) {
    if (tensors_[i]) tensors_[i]->enqueue_copy_from(*twin.tensors_[i]);
  }
}

}  // namespace opgauge
