#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ops/op.h"

namespace opgauge {

// A draft is a sweep as text. A later setting of a key replaces an earlier one.
using Draft = std::map<std::string, std::string>;
Draft operator+(Draft draft, const Draft& more);

// This finds the shapes that the battery can give to one operator.
class BatteryShapes {
 public:
  explicit BatteryShapes(const Op& op);

  // A sequence has one axis.
  bool is_flat() const { return is_flat_; }

  // This is as near to a matrix of this size as the operator allows.
  Draft matrix(int64_t rows, int64_t columns) const;

  // Each draft gives these sizes to one axis or dimension, and keeps the others short.
  std::vector<Draft> lengths(const std::string& sizes) const;

  // For an operator that is not elementwise, each draft gives one input a size of 1 or fewer axes.
  std::vector<Draft> broadcasts() const;

 private:
  std::optional<Shape> nearest_valid(int64_t rows, int64_t columns) const;

  const Op& op_;
  bool is_flat_ = false;
  // An identity matrix, and an input that is aligned to an axis, need two axes.
  bool needs_rows_ = false;
  // These are the keys of the dimensions, if the first tensor's shape follows from them.
  std::vector<std::string> dimensions_;
};

}  // namespace opgauge
