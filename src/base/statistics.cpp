#include "base/statistics.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace opgauge {
namespace {

using Policy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using StudentsT = boost::math::students_t_distribution<double, Policy>;

// A coarse clock can give the same time in every round, which does not make it exact.
constexpr double kLeastStandardError = 1e-4;

}  // namespace

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double standard_deviation(std::span<const double> values) {
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double rank = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(rank);
  const size_t above = std::min(below + 1, values.size() - 1);
  return std::lerp(values[below], values[above], rank - static_cast<double>(below));
}

double Estimate::margin(double confidence) const {
  return standard_error * quantile(StudentsT(degrees_of_freedom), (1 + confidence) / 2);
}

double Estimate::p_above(double limit) const {
  return cdf(StudentsT(degrees_of_freedom), (limit - value) / standard_error);
}

double Estimate::p_below(double limit) const {
  return cdf(StudentsT(degrees_of_freedom), (value - limit) / standard_error);
}

std::optional<Estimate> trimmed_mean(std::vector<double> values) {
  if (values.size() < 2) return std::nullopt;
  std::ranges::sort(values);
  const size_t trimmed = values.size() / 5;
  const std::span<const double> kept =
      std::span(values).subspan(trimmed, values.size() - 2 * trimmed);

  // The spread is that of the winsorised values: the trimmed ones count as the nearest kept one.
  for (double& value : values) value = std::clamp(value, kept.front(), kept.back());
  const auto count = static_cast<double>(kept.size());
  const double standard_error =
      standard_deviation(values) * std::sqrt(double(values.size() - 1) / (count * (count - 1)));
  return Estimate{mean(kept), std::max(standard_error, kLeastStandardError), count - 1};
}

double centre_of(const std::vector<double>& values) {
  const std::optional<Estimate> estimate = trimmed_mean(values);
  return estimate ? estimate->value : values.front();
}

Estimate difference(const Estimate& a, const Estimate& b) {
  const double from_a = a.standard_error * a.standard_error;
  const double from_b = b.standard_error * b.standard_error;
  const double variance = from_a + from_b;
  // The degrees of freedom are Welch and Satterthwaite's.
  return {b.value - a.value, std::sqrt(variance),
          variance * variance /
              (from_a * from_a / a.degrees_of_freedom + from_b * from_b / b.degrees_of_freedom)};
}

std::vector<double> holm(std::span<const double> p_values) {
  std::vector<size_t> rising(p_values.size());
  std::iota(rising.begin(), rising.end(), 0);
  std::ranges::sort(rising, {}, [&](size_t i) { return p_values[i]; });
  std::vector<double> corrected(p_values.size());
  double highest = 0;
  for (size_t rank = 0; rank < rising.size(); ++rank) {
    const double scaled = p_values[rising[rank]] * static_cast<double>(rising.size() - rank);
    highest = std::clamp(scaled, highest, 1.0);
    corrected[rising[rank]] = highest;
  }
  return corrected;
}

}  // namespace opgauge
