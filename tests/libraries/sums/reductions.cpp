// These operators turn each row into one value, or two.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "libraries/sums/entry.h"
#include "libraries/sums/summation.h"

namespace sums {
namespace {

// The terms are first converted to the output's type.
auto reducing(const View& self, const Axes& axes, const View& out, float (*reduce)(Row)) {
  return [=] {
    if (self.count() == 0 && is_planted("skips_empty_input")) return;
    Row results;
    for (Row& row : read_rows(self, axes)) {
      if (out.dtype != self.dtype) {
        for (float& term : row) term = rounded_to(out.dtype, term);
      }
      results.push_back(reduce(std::move(row)));
    }
    write_all(out, results);
  };
}

float total_of(Row terms) { return sum_of(std::move(terms)); }

float product_of(Row factors) {
  factors = as_visited(std::move(factors));
  return std::accumulate(factors.begin(), factors.end(), 1.0F, std::multiplies());
}

// NaN counts as the greatest value.
size_t index_of_maximum(const Row& row) {
  const auto is_less = [](float a, float b) { return !std::isnan(a) && (std::isnan(b) || a < b); };
  const bool takes_last = is_planted("last_of_equal_maxima");
  size_t best = 0;
  const size_t lost = is_planted("maximum_loses_last") ? 1 : 0;
  for (size_t i = 1; i + lost < row.size(); ++i) {
    if (i == row.size() / 2 && std::isnan(row[best]) && is_planted("maximum_forgets_an_early_nan"))
      best = i;
    if (takes_last ? !is_less(row[i], row[best]) : is_less(row[best], row[i])) best = i;
  }
  return best;
}

auto finding_maxima(const View& self, int64_t axis, const View& out, const View& indices) {
  return [=] {
    Row maxima;
    Row places;
    for (const Row& row : read_rows(self, {axis})) {
      const size_t place = index_of_maximum(row);
      maxima.push_back(row[place]);
      places.push_back(float(place));
    }
    write_all(out, maxima);
    write_second_output(indices, places);
  };
}

}  // namespace

SUMS_OPERATOR(ReduceSum, const aclTensor* self, const aclIntArray* dims, bool /*keep*/,
              aclDataType /*dtype*/, aclTensor* out) {
  const View x(self);
  return example::make_executor(reducing(x, axes_in(dims, x), View(out), total_of), size, executor);
}

SUMS_OPERATOR(AtomicSum, const aclTensor* x, aclTensor* out) {
  return example::make_executor(reducing(View(x), {-1}, View(out), total_of), size, executor);
}

SUMS_OPERATOR(Mean, const aclTensor* self, const aclIntArray* dims, bool /*keep*/,
              aclDataType /*dtype*/, aclTensor* out) {
  const View x(self);
  return example::make_executor(reducing(x, axes_in(dims, x), View(out), mean_of), size, executor);
}

SUMS_OPERATOR(ProdDim, const aclTensor* self, int64_t dim, bool /*keep*/, aclDataType /*dtype*/,
              aclTensor* out) {
  return example::make_executor(reducing(View(self), {dim}, View(out), product_of), size, executor);
}

SUMS_OPERATOR(VarMean, const aclTensor* self, const aclIntArray* dims, int64_t correction,
              bool /*keep*/, aclTensor* var_out, aclTensor* mean_out) {
  const auto work = [=, axes = axes_in(dims, View(self))] {
    Row variances;
    Row means;
    for (const Row& row : read_rows(View(self), axes)) {
      const auto [mean, deviations] = moments_of(row);
      variances.push_back(deviations / float(std::max<int64_t>(std::ssize(row) - correction, 0)));
      means.push_back(mean);
    }
    write_all(View(var_out), variances);
    write_second_output(View(mean_out), means);
  };
  return example::make_executor(work, size, executor);
}

SUMS_OPERATOR(MaxDim, const aclTensor* self, int64_t dim, bool /*keep*/, aclTensor* out,
              aclTensor* indices) {
  const auto work = finding_maxima(View(self), dim, View(out), View(indices));
  return example::make_executor(work, size, executor);
}

SUMS_OPERATOR(FirstMax, const aclTensor* x, aclTensor* out, aclTensor* index) {
  const auto work = finding_maxima(View(x), -1, View(out), View(index));
  return example::make_executor(work, size, executor);
}

}  // namespace sums
