#pragma once

#include <vector>

#include "config/case_builder.h"
#include "config/keys.h"
#include "config/sweep.h"
#include "ops/op.h"

// This file says what the axes of a sweep mean for each of its operators.
namespace opgauge {

struct BoundAxis {
  Target target;
  const Axis* source;
};

// The order of the axes does not depend on the order of the keys. The last axis changes fastest.
std::vector<BoundAxis> bind_axes(const Op& op, const Sweep& sweep, bool is_only_op);

// This says why the axes make no case at all.
OptionalError lack_of_size(const Op& op, const std::vector<BoundAxis>& axes);

// The options are the parsed values of one axis.
class Options {
 public:
  Options(const Op& op, const BoundAxis& axis);

  // This gives what size() would be, without the cost of spelling out ranges.
  static int64_t count(const Op& op, const BoundAxis& axis);

  size_t size() const { return options_.size(); }
  // This gives the place of an option that names a file.
  const Place* place_of_file(size_t option) const;
  void apply(size_t option, std::vector<Choice>& choices) const;

 private:
  using Option = std::variant<Literal, DType, Shape, Layout, DataSpec, std::string, DataFile>;

  size_t argument_;
  std::vector<Option> options_;
  std::map<size_t, Place> places_of_files_;
  bool has_all_dtypes_ = false;
};

}  // namespace opgauge
