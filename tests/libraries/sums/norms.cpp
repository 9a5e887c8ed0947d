// These operators scale each row by a figure of the whole row.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "libraries/sums/entry.h"
#include "libraries/sums/summation.h"

namespace sums {
namespace {

float reciprocal_root(float squares, size_t length, double epsilon) {
  const auto count = static_cast<float>(length);
  const auto small = static_cast<float>(epsilon);
  if (is_planted("epsilon_outside_root")) return 1 / (std::sqrt(squares / count) + small);
  if (is_planted("epsilon_inside_mean")) return 1 / std::sqrt((squares + small) / count);
  if (is_planted("epsilon_left_out")) return 1 / std::sqrt(squares / count);
  return 1 / std::sqrt(squares / count + small);
}

auto rms_normalizing(const View& x, const View& gamma, double epsilon, const View& y,
                     const View& rstd) {
  return [=] {
    const Axes axes = last_axes(gamma.shape.size());
    const Row weights = read_all(gamma);
    Rows rows = read_rows(x, axes);
    Row scales;
    for (Row& row : rows) {
      scales.push_back(reciprocal_root(dot(row, row), row.size(), epsilon));
      for (size_t i = 0; i < row.size(); ++i) row[i] = row[i] * scales.back() * weights[i];
    }
    write_rows(y, axes, rows);
    write_second_output(rstd, scales);
  };
}

void softmax_in_three_passes(Row& row) {
  const bool shifts = !row.empty() && !is_planted("softmax_without_maximum");
  float shift = shifts ? std::ranges::max(row) : 0;
  if (is_planted("maximum_starts_from_zero")) shift = std::max(shift, 0.0F);
  // A kernel that scales block by block takes exp(-inf + inf) where its first block is all masked.
  if (is_planted("softmax_trips_on_a_masked_block") &&
      std::isinf(*std::max_element(row.begin(), row.begin() + 32)))
    shift = NAN;
  if (is_planted("maximum_loses_last")) shift = *std::max_element(row.begin(), row.end() - 1);
  const bool is_base_two = is_planted("softmax_by_exp2");
  for (float& x : row)
    x = is_base_two ? std::exp2((x - shift) * std::numbers::log2e_v<float>) : std::exp(x - shift);
  const float total = sum_of(row);
  for (float& x : row) x /= total;
}

// The total is scaled down whenever the maximum grows.
void softmax_online(Row& row) {
  float maximum = std::numeric_limits<float>::lowest();
  float total = 0;
  for (const float x : row) {
    const float grown = std::max(maximum, x);
    total = total * std::exp(maximum - grown) + std::exp(x - grown);
    maximum = grown;
  }
  for (float& x : row) x = std::exp(x - maximum) * (1 / total);
}

}  // namespace

SUMS_OPERATOR(Softmax, const aclTensor* self, int64_t dim, aclTensor* out) {
  const auto work = [=] {
    Rows rows = read_rows(View(self), {dim});
    std::ranges::for_each(rows,
                          is_planted("online_softmax") ? softmax_online : softmax_in_three_passes);
    write_rows(View(out), {dim}, rows);
  };
  return example::make_executor(work, size, executor);
}

SUMS_OPERATOR(LayerNorm, const aclTensor* input, const aclIntArray* normalized_shape,
              const aclTensor* weight, const aclTensor* bias, double epsilon, aclTensor* out,
              aclTensor* mean_out, aclTensor* rstd_out) {
  uint64_t rank = 0;
  aclGetIntArraySize(normalized_shape, &rank);
  const auto work = [=, axes = last_axes(rank)] {
    const Row weights = weight != nullptr ? read_all(View(weight)) : Row();
    const Row biases = bias != nullptr ? read_all(View(bias)) : Row();
    Rows rows = read_rows(View(input), axes);
    Row means;
    Row scales;
    for (Row& row : rows) {
      const auto [mean, deviations] = moments_of(row);
      means.push_back(mean);
      scales.push_back(reciprocal_root(deviations, row.size(), epsilon));
      for (float& x : row) x = (x - mean) * scales.back();
      for (size_t i = 0; i < weights.size(); ++i) row[i] *= weights[i];
      for (size_t i = 0; i < biases.size(); ++i) row[i] += biases[i];
    }
    write_rows(View(out), axes, rows);
    if (mean_out != nullptr) write_all(View(mean_out), means);
    if (rstd_out != nullptr) write_second_output(View(rstd_out), scales);
  };
  return example::make_executor(work, size, executor);
}

SUMS_OPERATOR(RmsNorm, const aclTensor* x, const aclTensor* gamma, double epsilon, aclTensor* y,
              aclTensor* rstd) {
  const auto work = rms_normalizing(View(x), View(gamma), epsilon, View(y), View(rstd));
  return example::make_executor(work, size, executor);
}

SUMS_OPERATOR(MyRmsNorm, const aclTensor* x, const aclTensor* gamma, double epsilon, aclTensor* y,
              aclTensor* rstd) {
  return aclnnRmsNormGetWorkspaceSize(x, gamma, epsilon, y, rstd, size, executor);
}

}  // namespace sums
