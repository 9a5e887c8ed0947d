// Every kernel adds through these functions, so each order and each fault applies to all of them.
#pragma once

#include "libraries/sums/rows.h"

namespace sums {

// This drops or doubles a term, if that fault is planted.
Row as_visited(Row terms);

// The accumulator starts from `first`.
float sum_of(Row terms, float first = 0);
float dot(const Row& a, const Row& b, float first = 0);
float mean_of(Row terms);

struct Moments {
  float mean = 0;
  // This is the sum of the squared distances from the mean.
  float deviations = 0;
};

Moments moments_of(const Row& row);

}  // namespace sums
