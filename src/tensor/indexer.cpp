#include "tensor/indexer.h"

#include <algorithm>

#include "base/vectorize.h"

namespace opgauge {
namespace {

OPGAUGE_VECTORIZE void count_up(int64_t start, int64_t stride, std::span<int64_t> indexes) {
  for (int64_t& index : indexes) {
    index = start;
    start += stride;
  }
}

}  // namespace

Indexer::Indexer(const View& walked, const View& indexed)
    : offset_(indexed.offset), count_(element_count(walked.shape)) {
  const size_t missing = walked.shape.size() - indexed.shape.size();
  const std::vector<size_t> order = walked.memory_order();
  for (size_t i = order.size(); i-- > 0;) {
    const size_t axis = order[i];
    const int64_t size = walked.shape[axis];
    if (size <= 1) continue;
    const bool repeats = axis < missing || indexed.shape[axis - missing] == 1;
    const int64_t stride = repeats ? 0 : indexed.strides[axis - missing];
    if (!axes_.empty() && stride == axes_.back().size * axes_.back().stride) {
      axes_.back().size *= size;
    } else {
      axes_.push_back({size, stride});
    }
  }
  if (axes_.empty()) axes_.push_back({1, 0});
}

int64_t Indexer::at(int64_t position) const {
  int64_t index = offset_;
  for (const Axis& axis : axes_) {
    if (position < axis.size) return index + position * axis.stride;
    index += position % axis.size * axis.stride;
    position /= axis.size;
  }
  return index;
}

void Indexer::fill(int64_t first_position, std::span<int64_t> indexes, int64_t shift) const {
  const Axis inner = axes_.front();
  for (int64_t done = 0; done < std::ssize(indexes);) {
    const int64_t position = first_position + done;
    const int64_t along = position < inner.size ? position : position % inner.size;
    const int64_t run = std::min(inner.size - along, std::ssize(indexes) - done);
    count_up(at(position) + shift, inner.stride, indexes.subspan(done, run));
    done += run;
  }
}

std::optional<int64_t> Indexer::run_at(int64_t first_position, size_t count) const {
  const Axis inner = axes_.front();
  if (inner.stride != 1 || first_position % inner.size + static_cast<int64_t>(count) > inner.size)
    return std::nullopt;
  return at(first_position);
}

int64_t Indexer::count_below(int64_t limit) const {
  if (limit <= offset_) return 0;
  if (count_ == 0 || at(count_ - 1) < limit) return count_;
  if (axes_.size() == 1 && axes_[0].stride == 1) return limit - offset_;
  int64_t low = 0;
  int64_t high = count_;
  while (low < high) {
    const int64_t middle = low + (high - low) / 2;
    if (at(middle) < limit) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace opgauge
