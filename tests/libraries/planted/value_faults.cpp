// These faults are in the arithmetic.
#include <numbers>

#include "libraries/planted/textbook.h"

namespace planted {
namespace {

using Result = std::optional<Number>;

Result only_if(bool condition, Number value) { return condition ? Result(value) : std::nullopt; }

bool is_subnormal(aclDataType dtype, Real value) {
  const Real least =
      dtype == ACL_FLOAT16 ? 0x1p-14L : (dtype == ACL_DOUBLE ? 0x1p-1022L : 0x1p-126L);
  return value != 0 && std::abs(value) < least;
}

Real lerp(const Element& e, Real weight) { return e.a + weight * (e.b - e.a); }

Real truncated(aclDataType dtype, Real value) {
  const int digits = dtype == ACL_FLOAT16 ? 11 : (dtype == ACL_BF16 ? 8 : 24);
  const int exponent = std::max(std::ilogb(value), dtype == ACL_FLOAT16 ? -14 : -126);
  const Real ulp = std::ldexp(1.0L, exponent + 1 - digits);
  return std::trunc(value / ulp) * ulp;
}

Result truncated_to_complex64(const Call& c, const Element& e) {
  const Number value = textbook(c, e);
  if (value.real() == 0 || value.imag() == 0) return std::nullopt;
  return Number(truncated(ACL_FLOAT, value.real()), truncated(ACL_FLOAT, value.imag()));
}

Behaviours precision_faults() {
  // This changes the result of fp32 arithmetic on its way to a 16-bit output, in any operator.
  const auto fault = [](const std::function<Real(aclDataType, Real)>& store) {
    return rewriting("", [store](const Call& c, const Element& e) -> Result {
      const aclDataType out = c.out().dtype;
      if ((out != ACL_FLOAT16 && out != ACL_BF16) || e.right == Real(0)) return std::nullopt;
      const Real value = textbook_in({}, c, e).real();
      return only_if(std::isfinite(value), store(out, value));
    });
  };
  return {
      {"truncates", fault(truncated)},
      {"truncates_to_complex64", rewriting("Sinc", truncated_to_complex64)},
      {"rounds_through_bf16", fault([](aclDataType, Real value) { return as(ACL_BF16, value); })},
      {"slightly_high", fault([](aclDataType, Real value) { return value * 1.003L; })},
      // This one is no fault.
      {"rounds_to_nearest", fault([](aclDataType, Real value) { return value; })},
  };
}

Behaviours lerp_faults() {
  const auto fault = [](const Call::Change& change) { return rewriting("Lerps", change); };
  return {
      {"lerp_misses_end", fault([](const Call& c, const Element& e) {
         return only_if(c.scalar() == 1 && std::isfinite(as(c.dtype(), e.b - e.a)), textbook(c, e));
       })},
      {"lerp_overflows", fault([](const Call& c, const Element& e) {
         return only_if(std::isinf(as(c.dtype(), e.b - e.a)), textbook(c, e));
       })},
      {"scalar_read_as_tensor_type", fault([](const Call& c, const Element& e) {
         const auto weight = static_cast<float>(c.scalar());
         return only_if(c.scalars[0].dtype == ACL_FLOAT, lerp(e, load(c.dtype(), &weight).real()));
       })},
      {"lerp_clamps_weight",
       fault([](const Call& c, const Element& e) { return only_if(c.scalar() > 1, e.b); })},
      {"lerp_drops_nan",
       fault([](const Call& c, const Element& e) { return only_if(c.scalar() == 0, e.a); })},
      {"lerp_loses_zero_sign",
       fault([](const Call&, const Element& e) { return only_if(e.right == Real(0), 0); })},
      {"weight_not_broadcast", rewriting("Lerp",
                                         [](const Call& c, const Element& e) {
                                           const Tensor& weights = c.tensors[2];
                                           return lerp(
                                               e, weights.get(e.index % weights.count()).real());
                                         })},
      {"lerp_loses_infinity", fault([](const Call& c, const Element& e) {
         return only_if(std::isinf(e.a), lerp(e, c.scalar()));
       })},
      {"lerp_overflows_to_zero", fault([](const Call& c, const Element& e) {
         return only_if(std::isinf(as(c.dtype(), e.b - e.a)), 0);
       })},
  };
}

Behaviours comparison_faults() {
  const auto le = [](const Call::Change& change) { return rewriting("LeScalar", change); };
  const auto lt = [](const Call::Change& change) { return rewriting("LtTensor", change); };
  return {
      {"scalar_truncated", le([](const Call& c, const Element& e) {
         return only_if(!is_floating(c.dtype()) && std::isfinite(c.scalar()),
                        e.a <= std::trunc(c.scalar()));
       })},
      {"scalar_not_rounded", le([](const Call& c, const Element& e) {
         return only_if(is_floating(c.dtype()), e.a <= c.scalar());
       })},
      {"int64_scalar_through_double", le([](const Call& c, const Element& e) {
         return only_if(common_dtype(c) == ACL_INT64, e.a <= double(c.scalar()));
       })},
      {"le_is_not_greater",
       le([](const Call&, const Element& e) { return only_if(std::isnan(e.a), 1); })},
      {"le_is_less",
       le([](const Call& c, const Element& e) { return only_if(e.a == c.scalar(), 0); })},
      {"int64_through_double", lt([](const Call& c, const Element& e) {
         return only_if(common_dtype(c) == ACL_INT64, double(e.a) < double(e.b));
       })},
      {"less_by_subtraction", lt([](const Call& c, const Element& e) {
         return only_if(common_dtype(c) == ACL_INT32,
                        common_dtype(c) == ACL_INT32 && as(ACL_INT32, e.a - e.b) < 0);
       })},
      {"unsigned_compared_as_signed", lt([](const Call& c, const Element& e) -> Result {
         if (c.dtype() != ACL_UINT32) return std::nullopt;
         return as(ACL_INT32, e.a) < as(ACL_INT32, e.b);
       })},
      {"broadcast_flips_ties", lt([](const Call& c, const Element& e) {
         return only_if(c.tensors[0].shape != c.tensors[1].shape && e.a == e.b, 1);
       })},
      {"minus_zero_is_less", lt([](const Call&, const Element& e) {
         return only_if(e.a == 0 && e.b == 0, std::signbit(e.a) && !std::signbit(e.b));
       })},
      {"subnormal_inputs_are_zero", lt([](const Call& c, const Element& e) {
         return only_if(is_subnormal(common_dtype(c), e.a) && e.b == 0, 0);
       })},
      {"ne_false_with_nan", rewriting("NeTensor",
                                      [](const Call&, const Element& e) {
                                        return only_if(std::isnan(e.a) || std::isnan(e.b), 0);
                                      })},
      {"ge_is_not_less",
       rewriting("GeScalar",
                 [](const Call&, const Element& e) { return only_if(std::isnan(e.a), 1); })},
      {"eq_ignores_imaginary",
       rewriting("EqTensor", [](const Call&, const Element& e) { return only_if(e.a == e.b, 1); })},
      {"eq_compares_bits", rewriting("EqScalar",
                                     [](const Call& c, const Element& e) {
                                       return only_if(std::signbit(e.a) != std::signbit(c.scalar()),
                                                      0);
                                     })},
      {"no_promotion", lt([](const Call& c, const Element& e) {
         return only_if(is_floating(c.dtype()), e.a < as(c.dtype(), e.b));
       })},
  };
}

Behaviours sinc_faults() {
  const auto fault = [](const Call::Change& change) { return rewriting("Sinc", change); };
  return {
      {"sinc_nan_at_zero", fault([](const Call& c, const Element& e) {
         return only_if(c.dtype() == ACL_FLOAT16 && e.a == 0, NAN);
       })},
      {"sinc_zero_at_infinity",
       fault([](const Call&, const Element& e) { return only_if(std::isinf(e.a), 0); })},
      {"sinc_unreduced", fault([](const Call& c, const Element& e) {
         return only_if(std::abs(e.a) < 100, textbook(c, e));
       })},
      {"sinc_in_half_precision", fault([](const Call& c, const Element& e) {
         return only_if(c.dtype() == ACL_FLOAT, as(ACL_FLOAT16, e.right.real()));
       })},
      {"sinc_fp64_in_fp32", fault([](const Call& c, const Element& e) {
         return only_if(c.dtype() == ACL_DOUBLE, as(ACL_FLOAT, e.right.real()));
       })},
      {"sinc_zero_past_300", fault([](const Call&, const Element& e) {
         return only_if(std::isfinite(e.a) && std::abs(e.a) > 300, 0);
       })},
      {"sinc_conjugates", fault([](const Call&, const Element& e) { return std::conj(e.right); })},
      {"sinc_all_zeros", fault([](const Call&, const Element&) { return 0; })},
      {"vector_tail_differs", fault([](const Call& c, const Element& e) {
         return only_if(e.index >= c.out().count() / 16 * 16, e.right * 1.0001L);
       })},
      {"tail_done_twice", fault([](const Call& c, const Element& e) {
         const Real t = std::numbers::pi_v<Real> * e.right.real();
         const int64_t count = c.out().count();
         const bool overlaps = count > 16 && e.index >= count - 16 && e.index < count / 16 * 16;
         return only_if(c.in_place && overlaps, std::sin(t) / t);
       })},
      {"one_element_in_a_million", fault([](const Call&, const Element& e) {
         return only_if(e.index == 999'999, e.right + 0.01L);
       })},
  };
}

Behaviours logspace_faults() {
  const auto fault = [](const Call::Change& change) { return rewriting("LogSpace", change); };
  return {
      {"one_step_is_nan",
       fault([](const Call& c, const Element&) { return only_if(c.out().count() == 1, NAN); })},
      {"logspace_excludes_end", fault([](const Call& c, const Element& e) {
         const Real range = c.scalars[1].value - c.scalar();
         return std::pow(Real(c.base), c.scalar() + e.index * range / c.out().count());
       })},
      {"logspace_inexact_powers", fault([](const Call& c, const Element& e) {
         return only_if(c.dtype() == ACL_FLOAT && e.right == Real(100),
                        std::nextafter(100.0F, 0.0F));
       })},
      {"logspace_negated", fault([](const Call&, const Element& e) { return -e.right; })},
      {"subnormal_results_are_zero", fault([](const Call& c, const Element& e) {
         return only_if(is_subnormal(c.dtype(), e.right.real()), 0);
       })},
  };
}

Behaviours linspace_faults() {
  const auto fault = [](const Call::Change& change) { return rewriting("Linspace", change); };
  const auto term = [](const Call& c, const Element& e, int64_t intervals) {
    return c.scalar() + (c.scalars[1].value - c.scalar()) * e.index / intervals;
  };
  return {
      {"linspace_rounds", fault([=](const Call& c, const Element& e) {
         return only_if(!is_floating(c.dtype()), std::rint(term(c, e, c.out().count() - 1)));
       })},
      {"linspace_floors", fault([=](const Call& c, const Element& e) {
         return only_if(!is_floating(c.dtype()), std::floor(term(c, e, c.out().count() - 1)));
       })},
      {"linspace_in_fp16", fault([=](const Call& c, const Element& e) {
         return as(ACL_FLOAT16, term(c, e, c.out().count() - 1));
       })},
      {"linspace_excludes_end",
       fault([=](const Call& c, const Element& e) { return term(c, e, c.out().count()); })},
  };
}

}  // namespace

Behaviours value_faults() {
  Behaviours all;
  for (const auto group : {precision_faults, lerp_faults, comparison_faults, sinc_faults,
                           logspace_faults, linspace_faults}) {
    all.merge(group());
  }
  return all;
}

}  // namespace planted
