#include "cpu/pipeline.h"

#include <algorithm>
#include <cstring>

#include "api/dtype.h"

namespace aclnn::cpu {
namespace {

// A block is short, so that the arrays take turns often and all their prefetches stay in flight.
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

void Pipeline::operator()(const KernelArgs& args) const {
  if (args.count < kStrip) return run_tail(args);
  const int64_t tail = args.count % kStrip;
  if (tail == 0) return run_strips(args);
  run_strips(slice(args, 0, args.count - tail));
  run_tail(slice(args, args.count - tail, tail));
}

KernelArgs Pipeline::slice(KernelArgs args, int64_t start, int64_t count) const {
  for (int i = 0; i < input_count_; ++i) {
    args.inputs[i] = args.input<std::byte>(i) + start * inputs_[i].size;
  }
  args.out = args.output<std::byte>() + start * out_.size;
  args.first += start;
  args.count = count;
  return args;
}

void Pipeline::run_strips(const KernelArgs& args) const {
  if (!has_casts_) {
    function_(args);
    return;
  }
  for (int64_t start = 0; start < args.count; start += kCastBlock) {
    run_with_casts(slice(args, start, std::min(kCastBlock, args.count - start)));
  }
}

void Pipeline::run_with_casts(const KernelArgs& args) const {
  std::array<Buffer<kCastBlock>, kMaxInputs> inputs;
  Buffer<kCastBlock> out;
  KernelArgs inner = args;
  for (int i = 0; i < input_count_; ++i) {
    if (inputs_[i].cast == nullptr) continue;
    inputs_[i].cast({.inputs = {args.inputs[i]},
                     .out = inputs[i].data(),
                     .count = args.count,
                     .ahead = {.inputs = {args.ahead.inputs[i]}}});
    inner.inputs[i] = inputs[i].data();
    inner.ahead.inputs[i] = 0;
  }
  if (out_.cast == nullptr) return function_(inner);
  inner.out = out.data();
  inner.ahead.out = 0;
  inner.streams = false;
  function_(inner);
  out_.cast({.inputs = {out.data()},
             .out = args.out,
             .count = args.count,
             .ahead = {.out = args.ahead.out},
             .streams = args.streams});
}

void Pipeline::run_tail(const KernelArgs& args) const {
  std::array<Buffer<kStrip>, kMaxInputs> inputs;
  Buffer<kStrip> out;
  KernelArgs padded{
      .out = out.data(), .count = kStrip, .first = args.first, .parameters = args.parameters};
  for (int i = 0; i < input_count_; ++i) {
    std::memset(inputs[i].data(), 0, kStrip * inputs_[i].size);
    std::memcpy(inputs[i].data(), args.inputs[i], args.count * inputs_[i].size);
    padded.inputs[i] = inputs[i].data();
  }
  run_strips(padded);
  std::memcpy(args.out, out.data(), args.count * out_.size);
}

}  // namespace aclnn::cpu
