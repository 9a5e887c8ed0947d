// Linspace computes start + i * (end - start) / (steps - 1). An integer output truncates it.
#include "golden/arithmetic.h"
#include "golden/model.h"
#include "ops/contract.h"
#include "ops/family_rules.h"

namespace opgauge {
namespace {

using enum DType;

// This holds a number as a rounded part and the exact rest.
struct Exact {
  Number rounded;
  Number rest;
};

// This is Knuth's two-sum.
Exact exact_sum(Number a, Number b) {
  const Number sum = a + b;
  const Number from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

// This is Dekker's product.
Exact exact_product(Number a, Number b) {
  const auto split = [](Number x) {
    constexpr int kHalfDigits = (std::numeric_limits<Number>::digits + 1) / 2;
    const Number scaled = x * Number((uint64_t{1} << kHalfDigits) + 1);
    const Number high = scaled - (scaled - x);
    return Exact{high, x - high};
  };
  const auto [a_high, a_low] = split(a);
  const auto [b_high, b_low] = split(b);
  const Number product = a * b;
  return {product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low};
}

// The terms are first made not to overlap, so the sign is right however much cancels.
Number sum_of(std::array<Number, 6> terms) {
  for (size_t next = 1; next < terms.size(); ++next) {
    for (size_t i = 0; i < next; ++i) {
      const Exact sum = exact_sum(terms[next], terms[i]);
      terms[next] = sum.rounded;
      terms[i] = sum.rest;
    }
  }
  return terms[0] + terms[1] + terms[2] + terms[3] + terms[4] + terms[5];
}

// This gives the exact points between two finite ends.
struct ExactRange {
  Number start;
  Number end;
  Number intervals;

  // The error is at most 2^-62 of the point, plus 2^-126 of the larger end.
  Number at(Number i) const {
    if (i == 0 || i == intervals) return i == 0 ? start : end;
    const Exact a = exact_product(start, intervals - i);
    const Exact b = exact_product(end, i);
    return ((a.rounded + b.rounded) + (a.rest + b.rest)) / intervals;
  }

  // `near` is at(i), and below 2^64.
  Number truncated(Number i, Number near) const {
    Number whole = std::rint(near);
    Number excess = near - whole;
    if (i > 0 && std::abs(excess) <= (std::abs(start) + std::abs(end)) * 0x1p-60L) {
      whole += std::rint(excess_over(whole, i));
      excess = excess_over(whole, i);
    }
    return whole + (whole < 0 && excess > 0 ? 1 : 0) - (whole > 0 && excess < 0 ? 1 : 0);
  }

  Number excess_over(Number whole, Number i) const {
    const Exact a = exact_product(start, intervals - i);
    const Exact b = exact_product(end, i);
    const Exact c = exact_product(-whole, intervals);
    return sum_of({a.rounded, a.rest, b.rounded, b.rest, c.rounded, c.rest}) / intervals;
  }
};

// The A2 makes each half of a block by adding to the half before, which rounds a term up to 7
// times.
constexpr int kSumsByDoubling = 7;

class LinspaceModel {
 public:
  // `own` is a floating type: the output's, or the one in which integers are computed. `sums`
  // counts the additions that lead to a term.
  LinspaceModel(const Case& test_case, StepPrecision steps, DType own, int sums = 1)
      : points_{test_case["start"].passed_value(),
                test_case[test_case["steps"].value > 1 ? "end" : "start"].passed_value(),
                test_case["steps"].value - 1},
        out_(test_case.first_output().dtype),
        integer_out_(is_integral(out_)),
        lowest_(lowest_of(out_)),
        highest_(highest_of(out_)),
        own_(format_of(own)),
        arithmetic_(steps, own, own),
        working_(arithmetic_.working()),
        earlier_sums_(sums - 1),
        share_(1 / larger(static_cast<double>(points_.intervals), 1)),
        start_size_(std::abs(static_cast<double>(points_.start))),
        end_size_(std::abs(static_cast<double>(points_.end))),
        range_(static_cast<double>(std::abs(points_.end - points_.start))),
        ends_error_(std::max(error_of_end(points_.start), error_of_end(points_.end))),
        may_overflow_(!std::isfinite(range_) ||
                      larger(start_size_, end_size_) >= working_.overflow_threshold<Number>() ||
                      1.05 * (range_ + 2 * ends_error_) >= working_.max),
        // An integer shows no sign of an overflow.
        has_bound_(integer_out_ ? !may_overflow_ && can_hold_range_end(out_, points_.start) &&
                                      can_hold_range_end(out_, points_.end)
                                : std::isfinite(1.05 * range_)),
        // The count of steps and the index may be rounded too.
        rounding_(working_, ends_error_, range_, static_cast<double>(points_.intervals), 5) {}

  template <class Real>
  Expected<Real> operator()(const Element<Real>& element) const {
    const auto i = static_cast<Number>(element.index);
    if (!std::isfinite(points_.start + points_.end)) return between_non_finite_ends<Real>(i);
    const Number exact = points_.at(i);
    const double size = std::abs(static_cast<double>(exact));
    const double error = has_bound_ ? error_of_terms(double(element.index), size) : kUnjudged;
    if (integer_out_)
      return truncate<Real>(i, exact, error + working_.rounding_error(size + error));

    const bool is_held_end = (i == 0 || i == points_.intervals) && own_.round(exact) == exact;
    const double ulp = own_.ulp(size);
    return {static_cast<Real>(exact), is_held_end ? 0 : ulp, arithmetic_.bound(size, error, ulp),
            trait_if(may_overflow_, kMayOverflow)};
  }

 private:
  // An integer library may truncate the ends before it rounds them.
  double error_of_end(Number end) const {
    const Number cut = integer_out_ ? std::trunc(end) : end;
    return static_cast<double>(
        std::max(arithmetic_.change_of(end), std::abs(cut - end) + arithmetic_.change_of(cut)));
  }

  // This is the error of start + i * step, or of start * (1 - t) + end * t, before the last
  // rounding.
  double error_of_terms(double index, double size) const {
    const double t = index * share_;
    // An earlier sum is another term, on the way here from the nearer end.
    const double by_steps = rounding_.of_terms(index);
    const double earlier = smaller(size + t * range_, larger(start_size_, end_size_)) + by_steps;
    // The index, the count, t, 1 - t and the products are each rounded, and a little is added.
    const double by_products = ends_error_ + 3.1 * working_.rounding_error(t) * range_ +
                               2.1 * working_.rounding_error(start_size_ * (1 - t)) +
                               1.1 * working_.rounding_error(end_size_ * t);
    return larger(by_steps + earlier_sums_ * working_.rounding_error(earlier), by_products);
  }

  // `formula` allows another integer only where rounding can carry the value across to it.
  template <class Real>
  Expected<Real> truncate(Number i, Number exact, double moved) const {
    const Number whole = std::abs(exact) < 0x1p64L ? points_.truncated(i, exact) : exact;
    if (whole < lowest_ || whole > highest_) return {0, kUnjudged, kUnjudged};
    const Number low = std::trunc(exact - moved);
    const Number high = std::trunc(exact + moved);
    const Number formula =
        low < lowest_ || high > highest_ ? Number(kUnjudged) : std::max(whole - low, high - whole);
    return {static_cast<Real>(whole), 0, static_cast<Real>(formula)};
  }

  // The formula gives NaN or an infinity, while "both ends included" may give the ends themselves.
  template <class Real>
  Expected<Real> between_non_finite_ends(Number i) const {
    const bool has_nan = std::isnan(points_.start) || std::isnan(points_.end);
    const double bound = !integer_out_ && has_nan && i > 0 && i < points_.intervals ? 0 : kUnjudged;
    return {NAN, bound, bound};
  }

  ExactRange points_;
  DType out_;
  bool integer_out_;
  Number lowest_;
  Number highest_;
  FloatFormat own_;
  Arithmetic arithmetic_;
  FloatFormat working_;
  double earlier_sums_;
  double share_;  // One step is this share of the range.
  double start_size_;
  double end_size_;
  double range_;
  double ends_error_;
  bool may_overflow_;
  bool has_bound_;
  RampRounding rounding_;
};

}  // namespace

std::vector<ReferenceVariant> linspace_variants(const Case& test_case) {
  const DType out = test_case.first_output().dtype;
  const DType own = is_integral(out) ? kFp32 : out;
  const LinspaceModel wide(test_case, StepPrecision::kWide, out == kInt64 ? kFp64 : own);
  const auto native = [&](DType dtype, int sums = 1) {
    return LinspaceModel(test_case, StepPrecision::kNative, dtype, sums);
  };
  std::vector<ReferenceVariant> result = {make_variant(wide, native(own))};
  const bool is_small_integer = is_integral(out) && size_of(out) <= 2;
  if (is_small_integer) {
    result.push_back(make_variant(wide, native(kFp16), "computes in fp16", is_before_950));
  }
  // fp64 does not run on the vector cores.
  if (out != kFp64) {
    result.push_back(make_variant(wide, native(is_small_integer ? kFp16 : own, kSumsByDoubling),
                                  "fills by doubling", has_a2_cores));
  }
  return result;
}

}  // namespace opgauge
