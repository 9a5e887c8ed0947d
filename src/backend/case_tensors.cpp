#include "backend/case_tensors.h"

#include <algorithm>

#include "base/worker_state.h"

namespace opgauge {
namespace {

// The product's kernels may write this many bytes past the end of a buffer of this size.
// Ascend's allocator rounds a size up to whole blocks, and adds one more except on the 950.
int64_t padding_after(int64_t bytes, Product product) {
  constexpr int64_t kBlock = 32;
  if (!is_ascend(product) || product == Product::kUnknown) return 0;
  return (kBlock - bytes % kBlock) % kBlock + (product == Product::k950 ? 0 : kBlock);
}

}  // namespace

CaseTensors::CaseTensors(const Backend& backend, const Case& test_case, uint64_t seed)
    : case_(test_case), outputs_(test_case.outputs()) {
  backend.device().require_free(test_case.storage_bytes());
  for (const Operand& operand : test_case.operands) {
    std::optional<DeviceTensor>& tensor = tensors_.emplace_back();
    if (!operand.argument->is_tensor() || operand.alias) continue;
    std::optional<InputData> input;
    if (operand.argument->is_read()) input.emplace(test_case, operand, seed);
    const auto is_this_tensor = [&](const Operand* output) {
      return owner_of(*output) == owner_of(operand);
    };
    if (operand.argument->is_read() && std::ranges::none_of(outputs_, is_this_tensor))
      read_only_.push_back(&operand);
    const View view = operand.view();
    const auto bytes = static_cast<int64_t>(view.storage_size() * size_of(operand.dtype));
    tensor.emplace(backend.device(), operand.dtype, view, std::move(input),
                   padding_after(bytes, backend.info().contract));
  }
}

OptionalError CaseTensors::find_changed_input() const {
  for (const Operand* input : read_only_) {
    if (const OptionalError where = (*this)[*input].find_change())
      return input->argument->name + " was written " + *where;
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
  own_activity().variation = static_cast<int>(variation);
  for (auto& tensor : tensors_) {
    if (tensor) tensor->fill(filler, variation);
  }
}

void CaseTensors::refill(std::byte filler, Variation variation) {
  own_activity().variation = static_cast<int>(variation);
  for (const Operand* input : read_only_) (*this)[*input].update(filler, variation);
  for (const Operand* output : case_.operands_where(&Argument::is_writable))
    (*this)[*output].fill(filler, variation);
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

void Workspace::fit(const PreparedCall& call) {
  // No operator here has a use for more than wide copies of all its tensors. Without this limit, a
  // garbage size would be taken for a lack of memory, and the case skipped.
  constexpr double kFixedAllowance = 1 << 30;
  constexpr double kBytesPerElement = 256;
  const double most = kFixedAllowance + case_.storage_bytes() +
                      kBytesPerElement * (case_.op->is_elementwise ? double(case_.output_elements())
                                                                   : case_.storage_bytes());
  if (call.workspace_size() == size_) return;
  size_ = call.workspace_size();
  if (double(size_) > most) {
    throw Refusal("phase 1 asks for a workspace of " + format_bytes(double(size_)));
  }
  memory_.reset();
  if (size_ == 0) return;
  const auto bytes = static_cast<int64_t>(size_);
  memory_.emplace(backend_.device(), DType::kUint8, make_view({bytes}, {}), std::nullopt,
                  padding_after(bytes, backend_.info().contract));
}

void Workspace::fill(std::byte filler) {
  if (memory_) memory_->fill(filler);
}

void Workspace::move() {
  if (memory_) memory_->move();
}

OptionalError Workspace::find_overrun() const {
  return memory_ ? memory_->read([](const DeviceTensor::Block&) {}) : std::nullopt;
}

}  // namespace opgauge
