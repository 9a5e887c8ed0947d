#include "backend/workspace.h"

#include "backend/case_tensors.h"

namespace opgauge {

void Workspace::fit(const PreparedCall& call) {
  // No operator here has a use for more than wide copies of all its tensors. Without this limit, a
  // garbage size would be taken for a lack of memory, and the case skipped.
  constexpr double kFixedAllowance = 1 << 30;
  constexpr double kBytesPerElement = 256;
  const double most = kFixedAllowance + case_.storage_bytes() +
                      kBytesPerElement * double(element_count(case_.output().shape));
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

std::optional<std::string> Workspace::find_overrun() const {
  return memory_ ? memory_->read([](const DeviceTensor::Block&) {}) : std::nullopt;
}

}  // namespace opgauge
