#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/draft.h"
#include "ops/op.h"

namespace opgauge {

// This finds the shapes that the battery can give to one operator.
class BatteryShapes {
 public:
  BatteryShapes(const Op& op, const Keys& keys);

  bool fits(const Draft& draft) const { return !misfit(draft, op_, keys_); }

  // A slip in a formula, such as a lost `keepdims`, can leave the battery few shapes that fit. This
  // then says which shape does not, and why.
  OptionalError shortage() const;

  // A sequence has one axis.
  bool is_flat() const { return is_flat_; }

  // This is as near to a matrix of this size as the operator allows with this setting.
  Draft matrix(int64_t rows, int64_t columns, const Draft& setting = {}) const;

  // These shapes have three axes or four, and pass the size of a tile along each by turns.
  Draft tiled() const;

  // Each draft gives these sizes to one axis or dimension, and keeps the others short.
  std::vector<Draft> lengths(const std::string& sizes) const;

  // A library picks a kernel by the proportions, such as those of a matrix times a vector. The
  // first draft fills whole tiles. In the others, one size is long, and the rest are 1 or pass a
  // tile.
  std::vector<Draft> proportions() const;

  // For an operator that is not elementwise, the drafts give one input or two a size of 1, or
  // another rank.
  std::vector<Draft> broadcasts() const;

 private:
  std::optional<Shape> nearest_valid(int64_t rows, int64_t columns, const Draft& setting) const;
  Draft dimensions(int64_t rows, int64_t columns, int64_t multiple) const;

  const Op& op_;
  const Keys& keys_;
  bool is_flat_ = false;
  // An identity matrix, and an input that is aligned to an axis, need two axes.
  bool needs_rows_ = false;
  // These are the keys of the dimensions, if the first tensor's shape follows from them.
  std::vector<std::string> dimensions_;
};

}  // namespace opgauge
