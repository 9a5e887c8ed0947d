#pragma once

#include <optional>
#include <span>
#include <vector>

namespace opgauge {

double mean(std::span<const double> values);

// The quantile interpolates between neighbours. There must be at least one value.
double quantile(std::vector<double> values, double share);
inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

// This is the sample's standard deviation. It needs two values or more.
double standard_deviation(std::span<const double> values);

// An Estimate is a figure whose error, over its standard error, follows Student's t distribution.
struct Estimate {
  double value;
  double standard_error;
  double degrees_of_freedom;

  // The margin is half the width of the confidence interval.
  double margin(double confidence = 0.95) const;

  // This is the one-sided p-value against the claim that the true figure is no more than `limit`.
  double p_above(double limit) const;
  double p_below(double limit) const;
};

// This mean leaves out the highest and the lowest fifth, so a few disturbed rounds cost nothing.
// The standard error is Tukey and McLaughlin's. It needs two values or more.
std::optional<Estimate> trimmed_mean(std::vector<double> values);

// The centre is the trimmed mean, or the only value.
double centre_of(const std::vector<double>& values);

// This gives b - a for independent estimates. For two trimmed means, that is Yuen's test.
Estimate difference(const Estimate& a, const Estimate& b);

// After Holm's correction, rejecting each result of at most x is wrong anywhere with a chance of at
// most x.
std::vector<double> holm(std::span<const double> p_values);

}  // namespace opgauge
