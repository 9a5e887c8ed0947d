#include <algorithm>

#include "api/float_environment.h"
#include "cpu/ops/logspace_tables.h"
#include "cpu/ops/ops.h"
#include "cpu/target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/ops/logspace.cpp"
#include <hwy/foreach_target.h>

#include "cpu/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace aclnn::cpu::HWY_NAMESPACE {
namespace {

// This is a quick test that no point halfway between two values of T lies on or between a and b.
template <HalfType T>
HWY_INLINE bool round_alike(float a, float b) {
  constexpr int kHalfUlpBit = std::is_same_v<T, Float16> ? 12 : 15;
  const auto a_bits = std::bit_cast<uint32_t>(a);
  const auto b_bits = std::bit_cast<uint32_t>(b);
  return (((a_bits - 1) ^ b_bits) | ((b_bits - 1) ^ a_bits)) >> kHalfUlpBit == 0;
}

HWY_INLINE void fill_strip(float value, Float16* out) {
  for (int64_t i = 0; i < kStrip; i += lanes(FloatTag()))
    store(hn::Set(FloatTag(), value), out + i);
}

HWY_INLINE void fill_strip(float value, BFloat16* out) {
  const hn::CappedTag<uint16_t, kStrip> tag;
  const auto values = hn::Set(tag, to_bfloat16(value).bits);
  for (int64_t i = 0; i < kStrip; i += lanes(tag)) hn::StoreU(values, tag, &out[i].bits);
}

// Products in fp32 cost fp16 terms under 0.001 ULP. They do not suit terms from a to b at the
// edge of overflow, where that could decide between a number and infinity.
HWY_INLINE bool suits_fp32(double a, double b) {
  const double least = std::min(a, b);
  const double most = std::max(a, b);
  return least > 0x1p-60 && most < 0x1p60 && (most < 65504 || least > 65536);
}

// Anchors sit at fixed indexes, so a term does not depend on how the output is cut up.
template <class T>
class GeometricTerms {
 public:
  explicit GeometricTerms(const LogSpaceTables& tables) : tables_(tables) {
    if constexpr (std::is_same_v<T, Float16>) {
      std::ranges::transform(tables.ratios(), narrow_ratios_.begin(), convert<float, double>);
    }
  }

  // `first` is a multiple of kStrip.
  HWY_INLINE void write_strip(uint64_t first, T* out) {
    const auto segment_start = static_cast<int64_t>(first - first % LogSpaceTables::kSegment);
    if (segment_start != anchor_index_) [[unlikely]] {
      anchor_index_ = segment_start;
      anchor_ = tables_.terms().at(segment_start);
      in_fp32_ =
          suits_fp32(anchor_, anchor_ * tables_.strip_ratios().back() * tables_.ratios().back());
    }
    const double scale = anchor_ * tables_.strip_ratios()[first / kStrip % kStrip];
    const double* ratios = tables_.ratios().data();
    if constexpr (std::is_same_v<T, Float16>) {
      if (in_fp32_) [[likely]] {
        const Floats scales = hn::Set(FloatTag(), static_cast<float>(scale));
#pragma GCC unroll 4
        for (int64_t i = 0; i < kStrip; i += lanes(FloatTag())) {
          store(hn::Mul(scales, load(narrow_ratios_.data() + i)), out + i);
        }
        return;
      }
    }
    if constexpr (HalfType<T>) {
      // A long sequence has far more terms than the type has values.
      const auto head = static_cast<float>(scale);
      if (round_alike<T>(head, static_cast<float>(scale * ratios[kStrip - 1]))) {
        fill_strip(head, out);
        return;
      }
    }
    HWY_ALIGN std::array<float, kStrip> terms;
#pragma omp simd
    for (int64_t i = 0; i < kStrip; ++i) terms[i] = static_cast<float>(scale * ratios[i]);
    convert_floats(terms.data(), out);
  }

 private:
  alignas(64) std::array<float, std::is_same_v<T, Float16> ? kStrip : 0> narrow_ratios_{};
  const LogSpaceTables& tables_;
  int64_t anchor_index_ = -1;
  double anchor_ = 0;
  bool in_fp32_ = false;
};

template <class T>
void geometric_logspace(const KernelArgs& args) {
  GeometricTerms<T> terms(args.parameter<LogSpaceTables>());
  auto* out = args.output<T>();
  const int64_t skew = args.first % kStrip;
  const int64_t first = args.first - skew;
  const int64_t count = args.count;
  const int32_t ahead = args.ahead.out;
  if (skew == 0) {
    for (int64_t strip = 0; strip < count; strip += kStrip) {
      prefetch_strip(out + strip, ahead);
      terms.write_strip(first + strip, out + strip);
    }
    return;
  }
  for (int64_t strip = 0; strip < count; strip += kStrip) {
    prefetch_strip(out + strip, ahead);
    std::array<T, 2 * kStrip> both;
    terms.write_strip(first + strip, both.data());
    terms.write_strip(first + strip + kStrip, both.data() + kStrip);
    std::copy_n(both.data() + skew, kStrip, out + strip);
  }
}

KernelFunction find_geometric_logspace(aclDataType dtype) {
  if (dtype == ACL_FLOAT16) return geometric_logspace<Float16>;
  return dtype == ACL_BF16 ? geometric_logspace<BFloat16> : geometric_logspace<float>;
}

}  // namespace
}  // namespace aclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aclnn::cpu {

HWY_EXPORT(find_geometric_logspace);

namespace {

// This writes fp32, term by term. Sequences this steep are mostly long runs of zero and infinity.
void general_logspace(const KernelArgs& args) {
  const auto& tables = args.parameter<LogSpaceTables>();
  auto* out = args.output<float>();
  const int64_t count = std::min(args.count, tables.steps() - args.first);
  const auto term = [&](int64_t i) {
    return static_cast<float>(tables.terms().at(args.first + i));
  };
  const float first = term(0);
  std::fill_n(out, args.count, first);
  if (tables.terms().is_monotonic() && first == term(count - 1)) return;
  for (int64_t i = 1; i < count; ++i) out[i] = term(i);
}

}  // namespace

void run_logspace(const Plan& plan) {
  const DefaultFloatEnvironment environment;
  const LogSpaceTables tables(plan.sequence, plan.elements);
  if (tables.is_geometric()) {
    run(plan, {.function = ACLNN_DISPATCH(find_geometric_logspace)(plan.out.dtype),
               .output_type = plan.out.dtype,
               .parameters = &tables,
               .cost = 4});
  } else {
    run(plan, {.function = general_logspace,
               .output_type = ACL_FLOAT,
               .parameters = &tables,
               .cost = 128});
  }
}

}  // namespace aclnn::cpu
#endif
