#pragma once

#include <optional>
#include <span>
#include <vector>

namespace opgauge {

// A figure whose error, over its standard error, follows Student's t distribution.
struct Estimate {
  double value;
  double standard_error;
  double degrees_of_freedom;

  // Half the width of its 95% confidence interval.
  double margin() const;

  // The one-sided p-value against the claim that the true figure is no more than `limit`.
  double p_above(double limit) const;
  double p_below(double limit) const;
};

// The mean without the highest and the lowest fifth, so that a few disturbed rounds cost nothing,
// with Tukey and McLaughlin's standard error. It takes two values or more.
std::optional<Estimate> trimmed_mean(std::vector<double> values);

// Its value alone, which one value has too.
double centre_of(const std::vector<double>& values);

// b - a, for independent estimates. Of two trimmed means, this is Yuen's test.
Estimate difference(const Estimate& a, const Estimate& b);

// Holm's correction: rejecting where the result is at most x is wrong anywhere with a chance of
// at most x.
std::vector<double> holm(std::span<const double> p_values);

}  // namespace opgauge
