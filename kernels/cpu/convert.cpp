// These kernels change the element type.
#include "api/error.h"
#include "cpu/target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/convert.cpp"
#include <hwy/foreach_target.h>

#include "cpu/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace aclnn::cpu::HWY_NAMESPACE {
namespace {

template <class From, class To>
HWY_INLINE void convert_strip(const From* from, To* to) {
  if constexpr (!std::is_same_v<From, Bool> && (HalfType<From> || HalfType<To>)) {
    if constexpr (std::is_same_v<From, float> || std::is_same_v<To, float>) {
      convert_floats(from, to);
    } else {
      HWY_ALIGN std::array<float, kStrip> middle;
      convert_strip(from, middle.data());
      convert_strip(middle.data(), to);
    }
  } else {
#pragma omp simd
    for (int64_t i = 0; i < kStrip; ++i) to[i] = convert<To>(from[i]);
  }
}

template <class From, class To>
void convert_span(const KernelArgs& args) {
  const auto* from = args.input<From>(0);
  const StripWriter<To> out(args);
  for (int64_t strip = 0, count = args.count; strip < count; strip += kStrip) {
    prefetch_ahead(args.ahead, from + strip);
    convert_strip(from + strip, out.open(strip));
    out.close(strip);
  }
}

// Only the casts that promotion and outputs need are compiled. Compiling all pairs would take three
// times as long.
template <class From, class To>
constexpr bool is_needed() {
  if (std::is_same_v<From, To> || kKindOf<From> > kKindOf<To>) return false;
  if (!std::is_integral_v<From>) return true;
  if (std::is_unsigned_v<From> && sizeof(From) > 1) return false;
  return kKindOf<To> >= Kind::kFloating || (std::is_signed_v<To> && sizeof(To) > sizeof(From));
}

KernelFunction find_conversion(aclDataType from, aclDataType to) {
  return visit_dtype(from, [to]<class From>(From) {
    return visit_dtype(to, []<class To>(To) -> KernelFunction {
      if constexpr (is_needed<From, To>()) return convert_span<From, To>;
      return nullptr;
    });
  });
}

}  // namespace
}  // namespace aclnn::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace aclnn::cpu {

HWY_EXPORT(find_conversion);

KernelFunction conversion(aclDataType from, aclDataType to) {
  const KernelFunction function = ACLNN_DISPATCH(find_conversion)(from, to);
  if (function == nullptr) {
    fail(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "no cast from ", name_of(from), " to ", name_of(to));
  }
  return function;
}

}  // namespace aclnn::cpu
#endif
