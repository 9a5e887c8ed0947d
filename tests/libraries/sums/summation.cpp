#include "libraries/sums/summation.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <span>

#include "libraries/sums/entry.h"

namespace sums {
namespace {

using Terms = std::span<const float>;

float running_sum(Terms terms) { return std::accumulate(terms.begin(), terms.end(), 0.0F); }

float backward_sum(Terms terms) { return std::accumulate(terms.rbegin(), terms.rend(), 0.0F); }

float tree_sum(Terms terms) {
  if (terms.size() <= 2) return running_sum(terms);
  return tree_sum(terms.first(terms.size() / 2)) + tree_sum(terms.subspan(terms.size() / 2));
}

// A vector unit gives each lane every 16th term.
float lane_sum(Terms terms) {
  Row lanes(16);
  for (size_t i = 0; i < terms.size(); ++i) lanes[i % lanes.size()] += terms[i];
  return tree_sum(lanes);
}

Terms block_at(Terms terms, size_t start, size_t length) {
  return terms.subspan(start, std::min(length, terms.size() - start));
}

// The depth is split among this many cores.
Row partial_sums(Terms terms, size_t cores) {
  const size_t length = (terms.size() + cores - 1) / cores;
  Row partials;
  for (size_t start = 0; start < terms.size(); start += length)
    partials.push_back(running_sum(block_at(terms, start, length)));
  return partials;
}

float split_sum(Terms terms) { return running_sum(partial_sums(terms, 8)); }

// The cores finish in another order in each launch.
float atomic_sum(Terms terms) {
  static std::mt19937 random(1);
  Row partials = partial_sums(terms, 256);
  std::ranges::shuffle(partials, random);
  return running_sum(partials);
}

float truncated(double value) {
  const auto nearest = static_cast<float>(value);
  const bool grew = std::isfinite(nearest) && std::abs(nearest) > std::abs(value);
  return grew ? std::nextafter(nearest, 0.0F) : nearest;
}

template <size_t kBlock>
float truncating_sum(Terms terms) {
  float sum = 0;
  for (size_t start = 0; start < terms.size(); start += kBlock) {
    const Terms block = block_at(terms, start, kBlock);
    sum = truncated(std::accumulate(block.begin(), block.end(), double{sum}));
  }
  return sum;
}

// A tensor core aligns a block and the accumulator to the largest of them, and keeps 25 bits of
// each.
float aligning_sum(Terms terms) {
  float sum = 0;
  for (size_t start = 0; start < terms.size(); start += 8) {
    const Terms block = block_at(terms, start, 8);
    float largest = std::abs(sum);
    for (const float term : block) largest = std::max(largest, std::abs(term));
    const double grid =
        std::isnormal(largest) ? std::ldexp(1.0, std::ilogb(largest) - 24) : 0x1p-149;
    double total = std::trunc(sum / grid);
    for (const float term : block) total += std::trunc(term / grid);
    sum = truncated(total * grid);
  }
  return sum;
}

template <aclDataType kType>
float narrow_sum(Terms terms) {
  float sum = 0;
  for (const float term : terms) sum = rounded_to(kType, sum + term);
  return sum;
}

// Each core adds in fp32, but hands its sum over in 16 bits.
template <aclDataType kType>
float sum_of_narrow_partials(Terms terms) {
  Row partials = partial_sums(terms, 8);
  for (float& partial : partials) partial = rounded_to(kType, partial);
  return running_sum(partials);
}

float endless_sum(Terms /*terms*/) {
  for (;;) pause();
}

using Summation = float (*)(Terms);

Summation planted_summation() {
  const std::map<std::string_view, Summation> summations = {
      {"backwards", backward_sum},
      {"tree", tree_sum},
      {"lanes", lane_sum},
      {"split_depth", split_sum},
      {"atomics", atomic_sum},
      {"truncates_each_addition", truncating_sum<1>},
      {"truncates_each_block", truncating_sum<16>},
      {"truncates_aligned_terms", aligning_sum},
      {"fp16_accumulator", narrow_sum<ACL_FLOAT16>},
      {"bf16_accumulator", narrow_sum<ACL_BF16>},
      {"fp16_partial_sums", sum_of_narrow_partials<ACL_FLOAT16>},
      {"bf16_partial_sums", sum_of_narrow_partials<ACL_BF16>},
      {"hangs", endless_sum}};
  const auto found = summations.find(behaviour());
  return found != summations.end() ? found->second : running_sum;
}

Moments welford(const Row& row) {
  Moments moments{.mean = row.empty() ? NAN : 0};
  float count = 0;
  for (const float x : row) {
    const float step = x - moments.mean;
    moments.mean += step / ++count;
    moments.deviations += step * (x - moments.mean);
  }
  return moments;
}

}  // namespace

Row as_visited(Row terms) {
  const bool drops = behaviour().starts_with("drops_");
  if (terms.empty() || !(drops || behaviour().starts_with("doubles_"))) return terms;
  auto term = terms.begin();
  if (behaviour().ends_with("_middle")) term += std::ssize(terms) / 2;
  if (behaviour().ends_with("_last")) term = terms.end() - 1;
  drops ? terms.erase(term) : terms.insert(term, *term);
  return terms;
}

float sum_of(Row terms, float first) {
  static const Summation summation = planted_summation();
  terms = as_visited(std::move(terms));
  if (first != 0) terms.insert(terms.begin(), first);
  return summation(terms);
}

float dot(const Row& a, const Row& b, float first) {
  Row products(a.size());
  std::ranges::transform(a, b, products.begin(), std::multiplies());
  return sum_of(std::move(products), first);
}

float mean_of(Row terms) {
  const auto count = static_cast<float>(terms.size());
  if (terms.empty() || !is_planted("scales_each_term")) return sum_of(std::move(terms)) / count;
  for (float& term : terms) term *= 1 / count;
  return sum_of(std::move(terms));
}

Moments moments_of(const Row& row) {
  if (is_planted("welford")) return welford(row);
  const float mean = mean_of(row);
  if (is_planted("variance_in_one_pass"))
    return {mean, std::max(dot(row, row) - float(row.size()) * mean * mean, 0.0F)};
  Row distances = row;
  for (float& distance : distances) distance -= mean;
  return {mean, dot(distances, distances)};
}

}  // namespace sums
