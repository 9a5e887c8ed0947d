#include "backend/case_tensors.h"

namespace opgauge {

// Ascend's allocator rounds a size up to whole blocks, and adds one more except on the 950.
int64_t padding_after(int64_t bytes, Product product) {
  constexpr int64_t kBlock = 32;
  if (!is_ascend(product) || product == Product::kUnknown) return 0;
  return (kBlock - bytes % kBlock) % kBlock + (product == Product::k950 ? 0 : kBlock);
}

CaseTensors::CaseTensors(const Backend& backend, const Case& test_case, uint64_t seed)
    : case_(test_case), output_(place_of(test_case.output())) {
  backend.device().require_free(test_case.storage_bytes());
  for (const Operand& operand : test_case.operands) {
    std::optional<DeviceTensor>& tensor = tensors_.emplace_back();
    if (!operand.argument->is_tensor() || operand.alias) continue;
    std::optional<InputData> input;
    if (operand.argument->is_read()) input.emplace(test_case, operand, seed);
    const View view = operand.view();
    const auto bytes = static_cast<int64_t>(view.storage_size() * size_of(operand.dtype));
    tensor.emplace(backend.device(), operand.dtype, view, std::move(input),
                   padding_after(bytes, backend.info().contract));
  }
}

size_t CaseTensors::place_of(const Operand& operand) const {
  return operand.alias.value_or(&operand - case_.operands.data());
}

const DeviceTensor& CaseTensors::operator[](const Operand& operand) const {
  return tensors_.at(place_of(operand)).value();
}

std::vector<const DeviceTensor*> CaseTensors::only_read() const {
  std::vector<const DeviceTensor*> result;
  for (size_t i = 0; i < tensors_.size(); ++i) {
    if (tensors_[i] && i != output_) result.push_back(&*tensors_[i]);
  }
  return result;
}

OptionalError CaseTensors::find_changed_input() const {
  for (size_t i = 0; i < tensors_.size(); ++i) {
    if (!tensors_[i] || i == output_) continue;
    if (const OptionalError where = tensors_[i]->find_change()) {
      return case_.operands[i].argument->name + " was written " + *where;
    }
  }
  return std::nullopt;
}

std::vector<void*> CaseTensors::addresses() const {
  std::vector<void*> result;
  result.reserve(tensors_.size());
  for (const Operand& operand : case_.operands) {
    result.push_back(operand.argument->is_tensor() ? (*this)[operand].address() : nullptr);
  }
  return result;
}

void CaseTensors::fill(std::byte filler, Variation variation) {
  for (auto& tensor : tensors_) {
    if (tensor) tensor->fill(filler, variation);
  }
}

void CaseTensors::refill(std::byte filler, Variation variation) {
  for (size_t i = 0; i < tensors_.size(); ++i) {
    if (!tensors_[i]) continue;
    i == output_ ? tensors_[i]->fill(filler, variation) : tensors_[i]->update(filler, variation);
  }
}

void CaseTensors::move() {
  for (auto& tensor : tensors_) {
    if (tensor) tensor->move();
  }
}

void CaseTensors::enqueue_copy_from(const CaseTensors& twin) {
  for (size_t i = 0; i < tensors_.size(); ++i) {
    if (tensors_[i]) tensors_[i]->enqueue_copy_from(*twin.tensors_[i]);
  }
}

}  // namespace opgauge
