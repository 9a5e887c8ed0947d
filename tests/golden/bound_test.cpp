// The bounds of `formula` and `native`, from above. Each is held to a small multiple of the worst
// error of the steps that docs/tolerances.md lists, which is worked out here one step at a time.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <numbers>
#include <optional>

#include "golden/elements.h"
#include "ops/cases.h"

namespace opgauge {
namespace {

// A computed number: what it should be, and the most that it can be off.
struct Inexact {
  Number exact;
  Number error = 0;

  Number reach() const { return std::abs(exact) + error; }
};

// Arithmetic in which each result may be off by half an epsilon of itself.
class TextbookSteps {
 public:
  explicit TextbookSteps(DType dtype) : format_(format_of(dtype)) {}

  const FloatFormat& format() const { return format_; }
  Number unit() const { return Number(format_.epsilon) / 2; }

  // A given number is off by just what its conversion changes.
  Inexact given(Number x) const { return {x, std::abs(format_.round(x) - x)}; }
  Inexact round(Inexact x) const {
    return {x.exact, x.error + unit() * std::max<Number>(x.reach(), format_.min_normal)};
  }
  Inexact add(Inexact a, Inexact b) const { return round({a.exact + b.exact, a.error + b.error}); }
  Inexact subtract(Inexact a, Inexact b) const { return add(a, {-b.exact, b.error}); }
  Inexact multiply(Inexact a, Inexact b) const {
    return round({a.exact * b.exact, a.reach() * b.error + a.error * std::abs(b.exact)});
  }
  Inexact divide(Inexact a, Inexact b) const {
    const Number quotient = a.exact / b.exact;
    const Number least = std::abs(b.exact) - b.error;
    return round({quotient, (a.error + std::abs(quotient) * b.error) / least});
  }

 private:
  FloatFormat format_;
};

Inexact worst_of(std::initializer_list<Inexact> ways) {
  return std::ranges::max(ways, {}, &Inexact::error);
}

// An operator's formula, and what a bound may add to its error.
struct Textbook {
  std::function<Inexact(const TextbookSteps&, const Case&, const ElementValues&)> evaluate;
  double multiple;     // of the steps' worst error, which a bound may reach
  double stated_ulps;  // in fp32 and fp64; every operator states 1 for the 16-bit types
};

// The shares count the elements that have no bound, or on which an infinity passes.
struct BoundCase {
  std::string id;
  double most_unjudged = 0;
  double most_unjudged_natively = most_unjudged;
};

DType own_dtype(const Case& test_case) {
  return test_case.inputs().empty() ? test_case.first_output().dtype : test_case.inputs()[0]->dtype;
}

DType working_dtype(const Case& test_case, StepPrecision precision) {
  const DType own = own_dtype(test_case);
  const bool is_wide = precision == StepPrecision::kWide;
  if (own == DType::kInt64 && test_case.inputs().empty() && is_wide) return DType::kFp64;
  return is_integral(own) || (is_wide && size_of(own) == 2) ? DType::kFp32 : own;
}

// The stated ULPs are those of the coarser type. Lerp counts them on the largest of its terms.
Number stated_error(const Textbook& textbook, const Case& test_case, Number size) {
  Number error = 0;
  for (DType dtype : {own_dtype(test_case), test_case.first_output().dtype}) {
    if (is_integral(dtype)) dtype = DType::kFp32;
    const double ulps = size_of(dtype) == 2 ? 1 : textbook.stated_ulps;
    error = std::max(error, ulps * format_of(dtype).ulp(size));
  }
  return error;
}

Number largest_term(const Case& test_case, const ElementValues& element, Number result) {
  if (test_case.inputs().size() < 2) return std::abs(result);
  const Number self = element.inputs[0].real();
  const Number end = element.inputs[1].real();
  return std::max({std::abs(result), std::abs(self), std::abs(end),
                   std::abs(lerp_weight(test_case, element) * (end - self))});
}

Number widest_bound(const Textbook& textbook, const TextbookSteps& steps, StepPrecision precision,
                    const Case& test_case, const ElementValues& element) {
  const DType out = test_case.first_output().dtype;
  Inexact result = textbook.evaluate(steps, test_case, element);
  if (is_integral(out)) {
    const Number moved = textbook.multiple * result.error;
    const Number whole = std::trunc(result.exact);
    return std::max(std::trunc(result.exact + moved) - whole,
                    whole - std::trunc(result.exact - moved));
  }
  const DType own = is_integral(own_dtype(test_case)) ? DType::kFp32 : own_dtype(test_case);
  const FloatFormat& format = format_of(out);
  if (precision == StepPrecision::kWide &&
      steps.format().epsilon < std::max(format.epsilon, format_of(own).epsilon)) {
    if (size_of(out) == 2) result = TextbookSteps(DType::kFp32).round(result);
    // The last rounding gets no multiple, or truncation would pass.
    result.error *= textbook.multiple;
    const Number parts = kind_of(own) == Kind::kComplex ? 2 : 1;
    return result.error + std::sqrt(parts) * format.ulp(result.reach()) / 2;
  }
  // A bound may equal the stated one, which the model has worked out in double.
  const Number size = largest_term(test_case, element, result.exact) * (1 + 0x1p-40L);
  return std::max(textbook.multiple * TextbookSteps(out).round(result).error,
                  stated_error(textbook, test_case, size));
}

void expect_tight(const Textbook& textbook, const BoundCase& row, StepPrecision precision,
                  std::optional<DType> working = {}, const std::string& variant = "") {
  const bool is_wide = precision == StepPrecision::kWide;
  SCOPED_TRACE(row.id + (is_wide ? " under formula" : " under native"));
  const Case test_case = case_from_id(row.id);
  const TextbookSteps steps(working.value_or(working_dtype(test_case, precision)));
  double unjudged = 0;
  int too_wide = 0;
  const auto visit = [&](const ElementValues& element, const Expected<Number>& expected) {
    const bool has_no_bound = std::isinf(expected.formula);
    if (has_no_bound || expected.has(kMayOverflow)) ++unjudged;
    if (has_no_bound) return;
    const Number limit = widest_bound(textbook, steps, precision, test_case, element);
    if ((std::isfinite(limit) && expected.formula <= limit) || ++too_wide > 1) return;
    ADD_FAILURE() << "element " << element.index << " is " << expected.value << ", with a bound of "
                  << expected.formula << " where " << limit << " would do";
  };
  for_each_element(test_case, visit, precision, variant);
  EXPECT_LE(unjudged / static_cast<double>(element_count(test_case.first_output().shape)),
            is_wide ? row.most_unjudged : row.most_unjudged_natively);
}

void expect_tight(const Textbook& textbook, const std::vector<BoundCase>& rows) {
  for (const BoundCase& row : rows) {
    expect_tight(textbook, row, StepPrecision::kWide);
    expect_tight(textbook, row, StepPrecision::kNative);
  }
}

// Each of the cases `op/DTYPE/rest`, with no element unjudged.
std::vector<BoundCase> bound_cases(const std::string& op, const std::vector<std::string>& dtypes,
                                   const std::vector<std::string>& rests) {
  std::vector<BoundCase> rows;
  for (const std::string& dtype : dtypes) {
    for (const std::string& rest : rests)
      rows.push_back({fmt::format("{}/{}/{}", op, dtype, rest)});
  }
  return rows;
}

Inexact lerp_by_steps(const TextbookSteps& in, const Case& test_case,
                      const ElementValues& element) {
  const Inexact self{element.inputs[0].real()};
  const Inexact end{element.inputs[1].real()};
  const Inexact weight = in.given(lerp_weight(test_case, element));
  const Inexact distance = in.subtract(end, self);
  const Inexact rest = in.subtract({1}, weight);
  const Inexact forward = in.add(self, in.multiply(in.round(weight), distance));
  return worst_of(
      {forward,
       std::abs(weight.exact) < 0.5 ? forward : in.subtract(end, in.multiply(rest, distance)),
       in.add(in.multiply(rest, self), in.multiply(weight, end))});
}

const Textbook kLerpTextbook{lerp_by_steps, 1.1, 2};

TEST(BoundFromAbove, Lerps) {
  expect_tight(kLerpTextbook,
               bound_cases("lerps", {"fp16", "bf16", "fp32"},
                           {"500/weight=0.3", "500/weight=0.75", "500/weight=-7", "500/weight=0",
                            "500/weight=1", "500/weight=0.001/data=decades(-1e4..1e4)",
                            "500/weight=0.5/data=uniform(1..1.1)/end.data=uniform(-1.1..-1)",
                            "500/weight=100/data=uniform(1..1.1)", "500/out.dtype=fp16",
                            "500/out.dtype=fp32", "500/out.dtype=fp64"}));
  expect_tight(kLerpTextbook, {{"lerps/fp32/500/data=decades(-1e37..1e37)"},
                               {"lerps/bf16/500/data=decades(-1e37..1e37)"},
                               {"inplace_lerps/fp16/500/weight=0.3/weight.dtype=fp32"},
                               {"lerps/fp16/500/data=uniform(-6e4..6e4)", 0, 0.2},
                               {"lerps/fp32/500/data=uniform(-3e38..3e38)", 0.19}});
}

TEST(BoundFromAbove, Lerp) {
  expect_tight(kLerpTextbook,
               bound_cases("lerp", {"fp16", "bf16", "fp32"},
                           {"500", "500/weight.data=uniform(0..1)", "500/data=decades(-100..100)",
                            "500/data=uniform(1..1.1)/end.data=uniform(-1.1..-1)/"
                            "weight.data=uniform(0.49..0.51)"}));
  expect_tight(kLerpTextbook, {{"lerp/fp32/500/data=decades(-1e18..1e18)"},
                               {"lerp/bf16/500/data=decades(-1e18..1e18)"},
                               {"lerp/fp16/500/data=uniform(-300..300)", 0, 0.16}});
}

// The sine and the quotient see the same rounded angle, so a share e of it moves the result by
// e * |cos t - sinc|. As in the model, the cosine is taken at its peak, and 2 / t caps the move.
Inexact sinc_by_steps(const TextbookSteps& in, const Case& test_case,
                      const ElementValues& element) {
  const Number x = element.inputs[0].real();
  const Number t = std::numbers::pi_v<Number> * std::abs(x);
  const Number sine = std::sin(std::numbers::pi_v<Number> * std::remainder(x, 2.0L));
  const Number size = x == 0 ? 1 : std::abs(sine) / t;
  const Number share = (is_integral(own_dtype(test_case)) ? 3 : 2) * in.unit();
  const Inexact moved{size, std::min({share * t * t / 3, share * (1 + size), 2 / t})};
  return in.round({size, moved.error + 4 * in.format().epsilon * moved.reach()});
}

const Textbook kSincTextbook{sinc_by_steps, 1.15, 4};

TEST(BoundFromAbove, RealSinc) {
  expect_tight(kSincTextbook,
               bound_cases("sinc", {"fp16", "bf16", "fp32", "fp64"},
                           {"500", "500/data=uniform(-0.5..0.5)", "500/data=ties(3)",
                            "500/data=uniform(-2e4..2e4)", "500/data=decades(-2e4..2e4)",
                            "500/out.dtype=fp16", "500/out.dtype=fp32", "500/out.dtype=fp64"}));
  expect_tight(kSincTextbook, {{"sinc/bf16/500/data=decades(-1e38..1e38)"},
                               {"sinc/fp32/500/data=decades(-1e38..1e38)"},
                               {"sinc/fp64/500/data=decades(-1e307..1e307)"},
                               {"sinc/fp16/500/data=uniform(0..4e4)", 0, 0.47},
                               {"sinc/fp32/500/data=uniform(0..2e38)", 0.5}});
}

TEST(BoundFromAbove, IntegerSinc) {
  expect_tight(kSincTextbook,
               bound_cases("sinc", {"int8", "int32", "int64"},
                           {"500", "500/data=bits", "500/out.dtype=fp16", "500/out.dtype=fp64"}));
}

// Here cosh(Im t) is the peak of both the cosine and the result. Each part of the sine is two
// library calls of 4 ULP, and the quotient is good to 4 ULP.
Inexact complex_sinc_by_steps(const TextbookSteps& in, const Case& /*test_case*/,
                              const ElementValues& element) {
  const Value<Number> t = std::numbers::pi_v<Number> * element.inputs[0];
  const Number size = t == Number(0) ? 1 : std::abs(std::sin(t) / t);
  const Number share = 2 * in.unit();
  const Inexact moved{size, std::cosh(t.imag()) * std::min(2 * share, 2 / std::abs(t))};
  return {size, moved.error + 12 * in.format().epsilon * moved.reach()};
}

TEST(BoundFromAbove, ComplexSinc) {
  const Textbook textbook{complex_sinc_by_steps, 1.1, 8};
  expect_tight(textbook, bound_cases("sinc", {"complex64", "complex128"},
                                     {"500", "500/data=uniform(-0.3..0.3)", "500/data=ties(3)",
                                      "500/data=uniform(-25..25)", "500/out.dtype=complex64",
                                      "500/out.dtype=complex128"}));
  expect_tight(textbook, {{"sinc/complex64/500/data=uniform(-30..30)", 0.1},
                          {"sinc/complex128/500/data=uniform(-228..228)", 0.03},
                          {"sinc/complex64/500/data=decades(-20..20)", 0.21},
                          {"sinc/complex128/500/data=decades(-200..200)", 0.25}});
}

// The ends of a ramp. A term is a mean of them, so it is off by no more than the worse one is.
struct RampEnds {
  Inexact start;
  Inexact end;
  Number intervals;
  Number error = 0;

  RampEnds(const TextbookSteps& in, const Case& test_case)
      : start{test_case["start"].passed_value()},
        end{test_case["end"].passed_value()},
        intervals(test_case["steps"].value - 1) {
    for (const Number x : {start.exact, end.exact}) {
      const Number cut = is_integral(test_case.first_output().dtype) ? std::trunc(x) : x;
      error = std::max({error, in.given(x).error, std::abs(cut - x) + in.given(cut).error});
    }
  }

  Inexact term(const TextbookSteps& in, Inexact index, Inexact count) const {
    const Inexact step = in.divide(in.subtract(end, start), count);
    return in.add({start.exact, error}, in.multiply(index, step));
  }
};

// The power is exp(exponent * log(base)), which is good to 4 ULP once its argument is rounded.
Inexact logspace_by_steps(const TextbookSteps& in, const Case& test_case,
                          const ElementValues& element) {
  const RampEnds ends(in, test_case);
  const Number base = std::abs(test_case["base"].passed_value());
  const Inexact exponent = ends.term(in, {Number(element.index)}, {ends.intervals});
  const Inexact logarithm =
      in.round({std::log(base), std::abs(std::log(in.format().round(base) / base))});
  const Inexact argument = in.multiply(exponent, logarithm);
  const Number power = std::pow(base, exponent.exact);
  const Inexact moved{power, power * std::expm1(argument.error)};
  return {power, moved.error + 4 * in.format().ulp(moved.reach())};
}

TEST(BoundFromAbove, LogSpace) {
  const Textbook textbook{logspace_by_steps, 1.15, 1};
  expect_tight(textbook,
               bound_cases("logspace", {"fp16", "bf16", "fp32"},
                           {"500", "8", "500/start=0/end=1/base=2", "500/start=4/end=-3/base=0.3",
                            "501/start=-0.1/end=0.1", "500/start=-24/end=15/base=2",
                            "500/start=3/end=3.01", "500/start=-20/end=20/base=1.01"}));
  expect_tight(textbook, {{"logspace/fp32/500/start=-44/end=38"},
                          {"logspace/bf16/500/start=-37/end=38"},
                          {"logspace/fp32/500/start=1e5/end=-1e5/base=1.0001"},
                          {"logspace/fp32/8/base=-2"},

                          // Rounding could carry each whole exponent off its integer.
                          {"logspace/fp16/15/base=-2", 8 / 15.0}});
}

// The index and the count of steps are rounded too.
Inexact linspace_by_steps(const TextbookSteps& in, const Case& test_case,
                          const ElementValues& element) {
  const RampEnds ends(in, test_case);
  const Inexact index = in.round({Number(element.index)});
  const Inexact count = in.round({ends.intervals});
  // Both products see the same t, so its error moves the term along the line.
  const Inexact t = in.divide(index, count);
  const Inexact from_start = in.multiply(ends.start, in.subtract({1}, {t.exact}));
  Inexact from_end = in.multiply(ends.end, {t.exact});
  from_end.error += ends.error + t.error * std::abs(ends.end.exact - ends.start.exact);
  return worst_of({ends.term(in, index, count), in.add(from_start, from_end)});
}

const Textbook kLinspaceTextbook{linspace_by_steps, 1.1, 1};

TEST(BoundFromAbove, FloatingLinspace) {
  expect_tight(kLinspaceTextbook,
               bound_cases("linspace", {"fp16", "bf16", "fp32", "fp64"},
                           {"500", "2", "501/start=-0.3/end=0.3", "500/start=1000/end=1001",
                            "500/start=3e4/end=1e-3"}));
  expect_tight(kLinspaceTextbook, {{"linspace/bf16/500/start=-1e38/end=1e38"},
                                   {"linspace/fp32/500/start=-1e38/end=1e38"},
                                   {"linspace/fp64/500/start=-1e307/end=1e307"},
                                   // In fp16, the difference of these ends overflows.
                                   {"linspace/fp16/500/start=-6e4/end=6e4", 0, 1}});
  // At 0 and among subnormals, the model lets even the index and the count underflow.
  expect_tight({linspace_by_steps, 1.9, 1},
               bound_cases("linspace", {"fp16", "bf16", "fp32"},
                           {"500/start=0/end=1e-5", "500/start=0/end=1e-42"}));
}

TEST(BoundFromAbove, IntegerLinspace) {
  expect_tight(kLinspaceTextbook,
               bound_cases("linspace", {"int8", "int16", "int32", "int64"},
                           {"100", "500", "301/start=-100/end=100", "500/start=-0.7/end=99.5"}));
  expect_tight(kLinspaceTextbook, {{"linspace/int32/500/start=-2^30/end=2^30"},
                                   {"linspace/int32/500/start=2^30+1/end=2^30+999"},
                                   {"linspace/int64/500/start=-2^62/end=2^62"},
                                   {"linspace/int64/500/start=2^40/end=2^40+999"},
                                   // Only an end can be carried out of the type's range.
                                   {"linspace/uint8/500/start=0/end=255"},
                                   {"linspace/int32/500/start=-2^31/end=2^31-1", 2 / 500.0}});
}

// Each of the six further sums gives a term on the way from an end to this one.
Inexact linspace_by_doubling(const TextbookSteps& in, const Case& test_case,
                             const ElementValues& element) {
  const RampEnds ends(in, test_case);
  Inexact term = ends.term(in, in.round({Number(element.index)}), in.round({ends.intervals}));
  const Number on_the_way = std::min(std::abs(term.exact) + std::abs(term.exact - ends.start.exact),
                                     std::max(ends.start.reach(), ends.end.reach()));
  for (int sum = 0; sum < 6; ++sum) term.error = in.round({on_the_way, term.error}).error;
  return worst_of({term, linspace_by_steps(in, test_case, element)});
}

TEST(BoundFromAbove, LinspaceAsAContractMayExcuseIt) {
  const auto native = StepPrecision::kNative;
  const BoundCase integers{"linspace/int16/500/start=-9000/end=9000"};
  expect_tight(kLinspaceTextbook, integers, native, DType::kFp16, "computes in fp16");
  const Textbook doubling{linspace_by_doubling, 1.1, 1};
  expect_tight(doubling, integers, native, DType::kFp16, "fills by doubling");
  for (const BoundCase& row :
       bound_cases("linspace", {"fp16", "bf16", "fp32"}, {"500", "501/start=-0.3/end=0.3"})) {
    expect_tight(doubling, row, native, {}, "fills by doubling");
  }
}

TEST(BoundFromAbove, ExactResultsHaveNoRoom) {
  for (const char* id : {"lt_tensor/fp16/500", "le_scalar/fp32/500", "eq_tensor/int64/500",
                         "inplace_sinc/int8/500"}) {
    for (const StepPrecision precision : {StepPrecision::kWide, StepPrecision::kNative}) {
      for_each_element(
          case_from_id(id),
          [](const auto&, const auto& expected) { EXPECT_EQ(expected.formula, 0); }, precision);
    }
  }
}

}  // namespace
}  // namespace opgauge
