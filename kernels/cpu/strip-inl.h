// Kernels load, store and prefetch with these. Highway includes the file once for each target.
#if defined(ACLNN_CPU_STRIP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ACLNN_CPU_STRIP_INL_H
#undef ACLNN_CPU_STRIP_INL_H
#else
#define ACLNN_CPU_STRIP_INL_H
#endif

#include <hwy/highway.h>

#include <array>

#include "api/dtype.h"
#include "cpu/kernel.h"

HWY_BEFORE_NAMESPACE();
namespace aclnn::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kMaxLanes = 16;
constexpr size_t kCacheLine = 64;

// Elements of type T are computed in these vectors: 16-bit floats widen to fp32.
template <class T>
using ComputeTag = hn::CappedTag<std::conditional_t<HalfType<T>, float, T>, kMaxLanes>;
using FloatTag = ComputeTag<float>;
using Floats = hn::Vec<FloatTag>;

template <class Tag>
HWY_INLINE int64_t lanes(Tag tag) {
  return static_cast<int64_t>(hn::Lanes(tag));
}

template <class T>
HWY_INLINE void prefetch_strip(const T* strip, int64_t distance) {
  for (size_t line = 0; line < kStrip * sizeof(T); line += kCacheLine) {
    __builtin_prefetch(reinterpret_cast<const char*>(strip) + distance + line);
  }
}

// Call this once for each strip, with every input.
template <class... In>
HWY_INLINE void prefetch_ahead(const Lookahead& ahead, const In*... inputs) {
  size_t index = 0;
  (prefetch_strip(inputs, ahead.inputs[index++]), ...);
}

// A kernel writes each strip where open() says, and then calls close(). A strip that is streamed
// goes by way of a buffer, so that no kernel needs a second form.
template <class T>
class StripWriter {
 public:
  HWY_INLINE explicit StripWriter(const KernelArgs& args)
      : out_(args.output<T>()),
        ahead_(args.ahead.out),
        buffer_(args.streams && reinterpret_cast<uintptr_t>(out_) % kCacheLine == 0 ? buffer()
                                                                                    : nullptr) {}

  HWY_INLINE T* open(int64_t first) const {
    if (buffer_ != nullptr) return buffer_;
    // Fetching the lines to be written matters as much as fetching those to be read.
    prefetch_strip(out_ + first, ahead_);
    return out_ + first;
  }

  HWY_INLINE void close(int64_t first) const {
    if (buffer_ == nullptr) return;
    const hn::CappedTag<uint64_t, kCacheLine / sizeof(uint64_t)> tag;
    const auto* from = reinterpret_cast<const uint64_t*>(buffer_);
    auto* to = reinterpret_cast<uint64_t*>(out_ + first);
    for (size_t i = 0; i < kStrip * sizeof(T) / sizeof(uint64_t); i += hn::Lanes(tag))
      hn::Stream(hn::LoadU(tag, from + i), tag, to + i);
  }

 private:
  // As a member, the buffer would keep the other members out of registers.
  static T* buffer() {
    alignas(kCacheLine) static thread_local std::array<T, kStrip> strip;
    return strip.data();
  }

  T* out_;
  int32_t ahead_;
  T* buffer_;
};

template <std::floating_point T>
HWY_INLINE auto load(const T* from) {
  return hn::LoadU(ComputeTag<T>(), from);
}

template <std::floating_point T>
HWY_INLINE void store(hn::Vec<ComputeTag<T>> values, T* to) {
  hn::StoreU(values, ComputeTag<T>(), to);
}

HWY_INLINE Floats load(const BFloat16* from) {
  const auto bits = hn::LoadU(hn::Rebind<uint16_t, FloatTag>(), &from->bits);
  return hn::BitCast(FloatTag(),
                     hn::ShiftLeft<16>(hn::PromoteTo(hn::RebindToUnsigned<FloatTag>(), bits)));
}

// This rounds to nearest even, whereas Highway's own demotion to bf16 truncates.
template <class Words>
HWY_INLINE Words rounded_to_upper_half(Words bits) {
  const hn::RebindToUnsigned<FloatTag> words;
  const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(words, 1));
  return hn::Add(hn::Add(bits, hn::Set(words, 0x7fff)), odd);
}

HWY_INLINE void store(Floats values, BFloat16* to) {
  const hn::RebindToUnsigned<FloatTag> words;
  const hn::Rebind<uint16_t, FloatTag> halves;
  const auto rounded = rounded_to_upper_half(hn::BitCast(words, values));
  const auto is_nan = hn::RebindMask(words, hn::IsNaN(values));
  const auto result = hn::IfThenElse(is_nan, hn::Set(words, 0x7fc00000), rounded);
  hn::StoreU(hn::TruncateTo(halves, hn::ShiftRight<16>(result)), halves, &to->bits);
}

// These targets have an instruction that converts. Better targets have lower numbers.
#if (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2) || (HWY_ARCH_ARM_A64 && HWY_TARGET < HWY_EMU128)

HWY_INLINE Floats load(const Float16* from) {
  const hn::Rebind<hwy::float16_t, FloatTag> halves;
  return hn::PromoteTo(FloatTag(),
                       hn::LoadU(halves, reinterpret_cast<const hwy::float16_t*>(from)));
}

HWY_INLINE void store(Floats values, Float16* to) {
  const hn::Rebind<hwy::float16_t, FloatTag> halves;
  hn::StoreU(hn::DemoteTo(halves, values), halves, reinterpret_cast<hwy::float16_t*>(to));
}

#else  // Highway's emulation of fp16 truncates and loses infinities.

HWY_INLINE Floats load(const Float16* from) {
  std::array<float, kMaxLanes> wide;
  for (int64_t i = 0; i < lanes(FloatTag()); ++i) wide[i] = to_float(from[i]);
  return load(wide.data());
}

HWY_INLINE void store(Floats values, Float16* to) {
  std::array<float, kMaxLanes> wide;
  store(values, wide.data());
  for (int64_t i = 0; i < lanes(FloatTag()); ++i) to[i] = to_float16(wide[i]);
}

#endif

// This holds twice as many elements as a vector holds, in an order that only store_two() knows.
struct TwoVectors {
  Floats first;
  Floats second;
};

template <class T>
HWY_INLINE TwoVectors load_two(const T* from) {
  return {.first = load(from), .second = load(from + lanes(FloatTag()))};
}

template <class T>
HWY_INLINE void store_two(TwoVectors values, T* to) {
  store(values.first, to);
  store(values.second, to + lanes(FloatTag()));
}

// Taking bf16 two to a word saves widening and packing it.
HWY_INLINE TwoVectors load_two(const BFloat16* from) {
  const hn::RebindToUnsigned<FloatTag> words;
  const auto pairs = hn::LoadU(words, reinterpret_cast<const uint32_t*>(from));
  return {.first = hn::BitCast(FloatTag(), hn::ShiftLeft<16>(pairs)),
          .second = hn::BitCast(FloatTag(), hn::And(pairs, hn::Set(words, 0xffff0000)))};
}

// The values must not be NaN, which rounding could carry into another value.
HWY_INLINE void store_two(TwoVectors values, BFloat16* to) {
  const hn::RebindToUnsigned<FloatTag> words;
  const auto first = rounded_to_upper_half(hn::BitCast(words, values.first));
  const auto second = rounded_to_upper_half(hn::BitCast(words, values.second));
  const auto pairs = hn::OrAnd(hn::ShiftRight<16>(first), second, hn::Set(words, 0xffff0000));
  hn::StoreU(pairs, words, reinterpret_cast<uint32_t*>(to));
}

// This converts between any two of fp16, bf16 and fp32.
template <class From, class To>
HWY_INLINE void convert_floats(const From* from, To* to) {
  for (int64_t i = 0; i < kStrip; i += lanes(FloatTag())) store(load(from + i), to + i);
}

}  // namespace aclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
