#pragma once

#include <optional>

#include "golden/tensor/sum_bound.h"
#include "golden/tensor/table.h"

// An accumulator takes cells one by one with add(), and gives its result() at any time. These add.
namespace opgauge {

template <class Real>
class FloatSum {
 public:
  // A kernel that also needs a variance may keep the means of some parts, and merge those.
  FloatSum(const FloatFormat& working, SumUse use, bool merges_means = false)
      : working_(&working), use_(use), merges_means_(merges_means) {}

  void add(const Cell<Real>& term) {
    value_ += term.value;
    const Real size = term.range.reach();
    if (!(size < Interval<Real>::kInfinity)) {
      unbounded_ = unbounded_ ? *unbounded_ + term.range : term.range;
      return;
    }
    doubt_ = larger(doubt_, term.range.doubt);
    // Adding a zero is exact.
    if (size == 0) return;
    low_ += term.range.low;
    high_ += term.range.high;
    least_ = smaller(least_, term.range.low);
    largest_ = larger(largest_, size);
    squares_ += size * size;
    terms_.count += 1;
    terms_.magnitudes += size;
    terms_.sum = larger(high_, -low_);
    terms_.partials += terms_.sum;
    terms_.peak = larger(terms_.peak, terms_.sum);
    if (terms_.quantum > 0)
      terms_.quantum =
          term.range.low < term.range.high ? 0 : smaller(terms_.quantum, quantum_of(size));
  }

  Real rounding_error() const {
    Terms<Real> terms = terms_;
    terms.root = std::sqrt(squares_);
    if (terms.count < 2 && use_ == SumUse::kResult) return 0;
    // A term that is scaled first may become subnormal.
    const Real underflow =
        use_ == SumUse::kResult ? 0 : terms.count * terms.count * working_->ulp(Real(0));
    const Real merging =
        merges_means_
            ? working_->epsilon * (2 * terms.count * largest_ + std::sqrt(terms.count) * terms.sum)
            : 0;
    return sum_error(terms, *working_, use_) + underflow + merging;
  }

  Cell<Real> result() const {
    const Real error = rounding_error();
    // In some order a partial sum may overflow, which can leave either infinity or NaN.
    const bool may_overflow = terms_.count > 1 && terms_.magnitudes + error >= working_->max;
    Interval<Real> range{low_ - error, high_ + error,
                         larger(doubt_, as_number<Real>(may_overflow))};
    // A later step may turn such an infinity into any number.
    if (may_overflow && use_ != SumUse::kResult) range = Interval<Real>::anything();
    // A running mean that has met an infinity goes on to subtract it from itself.
    if (unbounded_ && use_ != SumUse::kResult) range.doubt = 1;
    if (least_ >= 0) range.low = larger(range.low, Real(0));
    if (std::isnan(error) || std::isinf(terms_.magnitudes)) range = Interval<Real>::anything();
    return {value_, unbounded_ ? range + *unbounded_ : range};
  }

 private:
  const FloatFormat* working_;
  SumUse use_;
  bool merges_means_;
  Real value_ = 0;
  Real low_ = 0;
  Real high_ = 0;
  Real least_ = 0;
  Real largest_ = 0;
  Real doubt_ = 0;
  Real squares_ = 0;
  Terms<Real> terms_{.quantum = Interval<Real>::kInfinity};
  // This is the sum of the terms that may be infinite, or must be NaN.
  std::optional<Interval<Real>> unbounded_;
};

// A complex cell is a disc, with the imaginary part as `low` and the radius as `high`.
template <class Real>
class ComplexSum {
 public:
  ComplexSum(const FloatFormat& working, SumUse use) : real_(working, use), imag_(working, use) {}

  void add(const Cell<Real>& term) {
    const auto part = [&](Real x) {
      return Cell<Real>{x, {x - term.range.high, x + term.range.high}};
    };
    real_.add(part(term.value));
    imag_.add(part(term.range.low));
  }

  Cell<Real> result() const {
    const Cell<Real> real = real_.result();
    const Cell<Real> imag = imag_.result();
    const Real radius = std::hypot(real.radius(), imag.radius());
    const bool is_known = std::isfinite(radius) && real.range.doubt + imag.range.doubt == 0;
    return {real.value, {imag.value, is_known ? radius : Interval<Real>::kInfinity}};
  }

 private:
  FloatSum<Real> real_;
  FloatSum<Real> imag_;
};

// This gives the low 64 bits of a whole number.
template <class Real>
uint64_t word_of(Real x) {
  return x < 0 ? static_cast<uint64_t>(static_cast<int64_t>(x)) : static_cast<uint64_t>(x);
}

// Integers are added or multiplied in 64 bits, which wrap.
template <class Real>
class IntegerFold {
 public:
  explicit IntegerFold(bool multiplies) : multiplies_(multiplies), word_(multiplies ? 1 : 0) {}

  void add(const Cell<Real>& term) {
    word_ = multiplies_ ? word_ * word_of(term.value) : word_ + word_of(term.value);
    below_ += term.value - term.range.low;
    above_ += term.range.high - term.value;
  }

  Cell<Real> result() const {
    const auto value = static_cast<Real>(static_cast<int64_t>(word_));
    const bool is_known = multiplies_ ? below_ + above_ == 0 : std::isfinite(below_ + above_);
    return is_known ? Cell<Real>{value, {value - below_, value + above_}}
                    : Cell<Real>::unknown(value);
  }

 private:
  bool multiplies_;
  uint64_t word_;
  Real below_ = 0;
  Real above_ = 0;
};

// This is the sum of the squared distances from the mean. Its bound holds for two passes and for
// Welford's method, but not for the mean of the squares less the square of the mean.
template <class Real>
class SquaredDeviations {
 public:
  SquaredDeviations(const FloatFormat& working, SumUse mean_use)
      : working_(&working), sum_(working, mean_use, true) {}

  void add(const Cell<Real>& term) {
    sum_.add(term);
    if (count_++ == 0) origin_ = term.value;
    // Distances from the first term lose nothing that matters in the model's wider type.
    const Real distance = term.value - origin_;
    distances_ += distance;
    squares_ += distance * distance;
    radii_ += term.radius() * term.radius();
  }

  Cell<Real> result() const {
    if (count_ == 0) return Cell<Real>::point(0);
    const Real n = count_;
    const Real value = larger(squares_ - distances_ * distances_ / n, Real(0));
    const Interval<Real> sum = sum_.result().range;
    if (!std::isfinite(value + radii_ + sum.reach())) {
      const bool must_be_nan = std::isnan(sum.low) || (std::isinf(sum.low) && sum.low == sum.high);
      return must_be_nan ? Cell<Real>::point(Interval<Real>::kNan) : Cell<Real>::unknown(value);
    }
    const Real unit = Rounding::kMargin * working_->epsilon / 2;
    const Real mean = sum.reach() / n;
    const Real most = std::sqrt(value) + std::sqrt(radii_);
    const Real least = larger(std::sqrt(value) - std::sqrt(radii_), Real(0));
    const Real of_the_mean = sum_.rounding_error() / n + 4 * unit * mean;
    const Real of_the_sum = (smaller(2 * n, n + 8 * std::sqrt(n)) + 8) * most * most;
    const Real of_updates = smaller(2 * n, Real(32)) * mean * std::sqrt(n) * most;
    const Real error = unit * (of_the_sum + of_updates) + n * of_the_mean * of_the_mean +
                       n * n * working_->ulp(Real(0));
    const bool may_overflow = sum.doubt != 0 || n * (mean * mean + most * most) >= working_->max;
    return {value,
            {larger(least * least - error, Real(0)),
             may_overflow ? Interval<Real>::kInfinity : most * most + error,
             as_number<Real>(may_overflow)}};
  }

 private:
  const FloatFormat* working_;
  FloatSum<Real> sum_;
  int64_t count_ = 0;
  Real origin_ = 0;
  Real distances_ = 0;
  Real squares_ = 0;
  Real radii_ = 0;
};

}  // namespace opgauge
