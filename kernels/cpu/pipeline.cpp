#include "cpu/pipeline.h"

#include <algorithm>
#include <cstring>

#include "api/dtype.h"

namespace aclnn::cpu {
namespace {

// Short, so that the arrays take turns often and all their prefetches stay in flight.
constexpr int64_t kCastBlock = 4 * kStrip;

template <int64_t kElements>
struct alignas(64) Buffer : std::array<std::byte, kElements * sizeof(Complex<double>)> {};

}  // namespace

Pipeline::Pipeline(const Plan& plan, const Kernel& kernel)
    : function_(kernel.function), input_count_(plan.input_count) {
  const auto cast = [&](aclDataType from, aclDataType to) -> KernelFunction {
    if (from == to) return nullptr;
    has_casts_ = true;
    return conversion(from, to);
  };
  for (int i = 0; i < input_count_; ++i) {
    const aclDataType dtype = plan.inputs[i].dtype;
    inputs_[i] = {.size = size_of(dtype), .cast = cast(dtype, kernel.input_type)};
  }
  out_ = {.size = size_of(plan.out.dtype), .cast = cast(kernel.output_type, plan.out.dtype)};
}

void Pipeline::operator()(const Span& span) const {
  if (span.count < kStrip) return run_tail(span);
  const int64_t tail = span.count % kStrip;
  if (tail == 0) return run_strips(span);
  run_strips(slice(span, 0, span.count - tail));
  run_tail(slice(span, span.count - tail, tail));
}

Span Pipeline::slice(Span span, int64_t start, int64_t count) const {
  for (int i = 0; i < input_count_; ++i) {
    span.inputs[i] = span.input<std::byte>(i) + start * inputs_[i].size;
  }
  span.out = span.output<std::byte>() + start * out_.size;
  span.first += start;
  span.count = count;
  return span;
}

void Pipeline::run_strips(const Span& span) const {
  if (!has_casts_) {
    function_(span);
    return;
  }
  for (int64_t start = 0; start < span.count; start += kCastBlock) {
    run_with_casts(slice(span, start, std::min(kCastBlock, span.count - start)));
  }
}

void Pipeline::run_with_casts(const Span& span) const {
  std::array<Buffer<kCastBlock>, kMaxInputs> inputs;
  Buffer<kCastBlock> out;
  Span inner = span;
  for (int i = 0; i < input_count_; ++i) {
    if (inputs_[i].cast == nullptr) continue;
    inputs_[i].cast({.inputs = {span.inputs[i]},
                     .out = inputs[i].data(),
                     .count = span.count,
                     .ahead = {.inputs = {span.ahead.inputs[i]}}});
    inner.inputs[i] = inputs[i].data();
    inner.ahead.inputs[i] = 0;
  }
  if (out_.cast == nullptr) return function_(inner);
  inner.out = out.data();
  inner.ahead.out = 0;
  function_(inner);
  out_.cast({.inputs = {out.data()},
             .out = span.out,
             .count = span.count,
             .ahead = {.out = span.ahead.out}});
}

void Pipeline::run_tail(const Span& span) const {
  std::array<Buffer<kStrip>, kMaxInputs> inputs;
  Buffer<kStrip> out;
  Span padded{
      .out = out.data(), .count = kStrip, .first = span.first, .parameters = span.parameters};
  for (int i = 0; i < input_count_; ++i) {
    std::memset(inputs[i].data(), 0, kStrip * inputs_[i].size);
    std::memcpy(inputs[i].data(), span.inputs[i], span.count * inputs_[i].size);
    padded.inputs[i] = inputs[i].data();
  }
  run_strips(padded);
  std::memcpy(span.out, out.data(), span.count * out_.size);
}

}  // namespace aclnn::cpu
