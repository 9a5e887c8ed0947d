#include "cpu/bytes.h"

#include <cstring>

#include "cpu/target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/bytes.cpp"
#include <hwy/foreach_target.h>

#include "cpu/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace aclnn::cpu::HWY_NAMESPACE {
namespace {

// On a Skylake server, this beats memcpy and `rep movsb`.
void copy_span(const KernelArgs& args) {
  const hn::CappedTag<uint64_t, kStrip / sizeof(uint64_t)> tag;
  const auto* from = args.input<std::byte>(0);
  const StripWriter<std::byte> out(args);
  for (int64_t strip = 0, count = args.count; strip < count; strip += kStrip) {
    prefetch_ahead(args.ahead, from + strip);
    std::byte* to = out.open(strip);
    for (int64_t i = 0; i < kStrip; i += lanes(tag) * int64_t{sizeof(uint64_t)}) {
      const auto words = hn::LoadU(tag, reinterpret_cast<const uint64_t*>(from + strip + i));
      hn::StoreU(words, tag, reinterpret_cast<uint64_t*>(to + i));
    }
    out.close(strip);
  }
}

}  // namespace
}  // namespace aclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aclnn::cpu {

HWY_EXPORT(copy_span);

namespace {

// A range this small is too short for prefetching to get ahead.
constexpr size_t kShortCopy = 4096;

Operand byte_operand(const void* data) {
  return {.data = const_cast<void*>(data), .dtype = ACL_UINT8, .strides = {1}};
}

Plan byte_plan(void* to, size_t count) {
  const auto length = static_cast<int64_t>(count);
  return {.rank = 1, .elements = length, .shape = {length}, .out = byte_operand(to)};
}

void fill_span(const KernelArgs& args) {
  std::memset(args.out, args.parameter<uint8_t>(), args.count);
}

}  // namespace

void copy_bytes(void* to, const void* from, size_t count) {
  const auto target = reinterpret_cast<uintptr_t>(to);
  const auto source = reinterpret_cast<uintptr_t>(from);
  if (count < kShortCopy || (target < source + count && source < target + count)) {
    std::memmove(to, from, count);
    return;
  }
  Plan plan = byte_plan(to, count);
  plan.inputs[plan.input_count++] = byte_operand(from);
  run(plan, {.function = ACLNN_DISPATCH(copy_span),
             .input_type = ACL_UINT8,
             .output_type = ACL_UINT8,
             .only_copies = true});
}

void fill_bytes(void* to, uint8_t value, size_t count) {
  run(byte_plan(to, count),
      {.function = fill_span, .output_type = ACL_UINT8, .parameters = &value});
}

}  // namespace aclnn::cpu
#endif
