#include <array>
#include <cstdlib>

#include "api/float_environment.h"
#include "common/linspace.h"
#include "cpu/ops/ops.h"
#include "cpu/target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/ops/linspace.cpp"
#include <hwy/foreach_target.h>

#include "cpu/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace aclnn::cpu::HWY_NAMESPACE {
namespace {

// A table of 0, 1, 2 and so on saves converting each index.
alignas(64) constexpr auto kPlaces = [] {
  std::array<double, kStrip> places{};
  for (int i = 0; i < kStrip; ++i) places[i] = i;
  return places;
}();

template <class Term>
HWY_INLINE bool any_needs_exact_math(const LinspaceTerms& line, double offset) {
  int64_t count = 0;
#pragma omp simd reduction(+ : count)
  for (int64_t i = 0; i < kStrip; ++i) count += line.needs_exact_math<Term>(offset + kPlaces[i]);
  return count > 0;
}

// Floating ends are left to the caller. `line` is a copy, which the stores cannot change.
template <class T>
HWY_NOINLINE void write_each(const LinspaceTerms line, int64_t first, int64_t count, T* out,
                             int64_t ahead) {
  using Term = TermOf<T>;
  for (const T* end = out + count; out < end; first += kStrip, out += kStrip) {
    prefetch_strip(out, ahead);
    const double offset = line.offset_of(first);
    if constexpr (HalfType<T>) {
      HWY_ALIGN std::array<float, kStrip> terms;
#pragma omp simd
      for (int64_t i = 0; i < kStrip; ++i) terms[i] = line.estimate<float>(offset + kPlaces[i]);
      convert_floats(terms.data(), out);
    } else {
#pragma omp simd
      for (int64_t i = 0; i < kStrip; ++i) {
        out[i] = static_cast<T>(line.estimate<Term>(offset + kPlaces[i]));
      }
    }
    if constexpr (std::is_integral_v<T>) {
      if (!line.may_need_exact_math() || !any_needs_exact_math<Term>(line, offset)) continue;
      for (int64_t i = 0; i < kStrip; ++i) out[i] = static_cast<T>(line.at<Term>(first + i));
    }
  }
}

// This gives a term of a narrow type as an integer, which stays the same for as long as the element
// does.
template <class T>
HWY_INLINE int32_t level(const LinspaceTerms& line, int64_t index) {
  if constexpr (HalfType<T>) {
    return convert<T>(line.estimate<float>(line.offset_of(index))).bits;
  } else {
    return line.at<int32_t>(index);
  }
}

// A long line has far more terms than a narrow type has values, so this looks for runs of one.
template <class T>
void write_runs(const LinspaceTerms& line, int64_t first, int64_t count, T* out, int64_t ahead) {
  constexpr int64_t kShortRun = 4 * kStrip;
  const int32_t head = level<T>(line, first);
  if (head == level<T>(line, first + count - 1)) {
    const hn::CappedTag<hwy::UnsignedFromSize<sizeof(T)>, kStrip> tag;
    using Word = hn::TFromD<decltype(tag)>;
    const auto values = hn::Set(tag, static_cast<Word>(head));
    for (const T* end = out + count; out < end; out += kStrip) {
      prefetch_strip(out, ahead);
      for (int64_t i = 0; i < kStrip; i += lanes(tag)) {
        hn::StoreU(values, tag, reinterpret_cast<Word*>(out + i));
      }
    }
  } else if (count <= kShortRun || std::abs(head - level<T>(line, first + kShortRun - 1)) > 1) {
    write_each(line, first, count, out, ahead);
  } else {
    const int64_t half = count / 2 / kStrip * kStrip;
    write_runs(line, first, half, out, ahead);
    write_runs(line, first + half, count - half, out + half, ahead);
  }
}

template <class T>
void linspace(const KernelArgs& args) {
  const auto& line = args.parameter<LinspaceTerms>();
  auto* out = args.output<T>();
  if constexpr (sizeof(T) <= 2) {
    write_runs(line, args.first, args.count, out, args.ahead.out);
  } else {
    write_each(line, args.first, args.count, out, args.ahead.out);
  }
  if constexpr (kKindOf<T> == Kind::kFloating) {
    for (const int64_t index : {int64_t{0}, line.last_index()}) {
      if (index < args.first || index >= args.first + args.count) continue;
      out[index - args.first] = convert<T>(line.at<TermOf<T>>(index));
    }
  }
}

KernelFunction find_linspace(aclDataType dtype) {
  return visit_dtype(dtype, []<class T>(T) -> KernelFunction {
    if constexpr (std::is_integral_v<T>) return linspace<std::make_signed_t<T>>;
    if constexpr (kKindOf<T> == Kind::kFloating) return linspace<T>;
    return nullptr;
  });
}

}  // namespace
}  // namespace aclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aclnn::cpu {

HWY_EXPORT(find_linspace);

void run_linspace(const Plan& plan) {
  const DefaultFloatEnvironment environment;
  const LinspaceTerms line(plan.interval, plan.elements);
  run(plan, {.function = ACLNN_DISPATCH(find_linspace)(plan.out.dtype),
             .output_type = plan.out.dtype,
             .parameters = &line,
             .cost = 4});
}

}  // namespace aclnn::cpu
#endif
