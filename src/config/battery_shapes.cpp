#include "config/battery_shapes.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "config/case_builder.h"
#include "config/keys.h"
#include "ops/family_rules.h"

namespace opgauge {

Draft operator+(Draft draft, const Draft& more) {
  for (const auto& [key, text] : more) draft[key] = text;
  return draft;
}

BatteryShapes::BatteryShapes(const Op& op) : op_(op) {
  const size_t counts = counts_of(op).size();
  is_flat_ = counts == 1 || rules_of(op.family).terms_at_the_end.has_value();
  needs_rows_ = counts > 1 || std::ranges::any_of(op.arguments, [](const Argument& argument) {
                  return !argument.aligned_at.empty();
                });
  if (find_rule(op.shapes, op.arguments[op.first_tensor]) == nullptr) return;
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    if (op.arguments[i].role == Role::kDimension)
      dimensions_.push_back(key_for(op, {i, Field::kValue}));
  }
}

// An operator may need more axes, fewer, or a last one that can be split.
std::optional<Shape> BatteryShapes::nearest_valid(int64_t rows, int64_t columns) const {
  for (const int64_t multiple : {1, 2, 4, 8, 32, 128}) {
    for (Shape shape :
         {Shape{rows}, Shape{2, 4, rows}, Shape{4, rows}, Shape{}, Shape{2, 2, 4, rows}}) {
      shape.push_back((columns + multiple - 1) / multiple * multiple);
      if (plain_case(op_, default_dtype(op_), shape)) return shape;
    }
  }
  return std::nullopt;
}

Draft BatteryShapes::matrix(int64_t rows, int64_t columns) const {
  if (!dimensions_.empty()) {
    // Sizes that differ show an axis that is taken for another. The last dimensions are the
    // largest.
    const std::array<int64_t, 6> sizes = {columns, rows, rows / 2 + 2, 3, 2, 4};
    Draft draft;
    for (size_t i = 0; i < dimensions_.size(); ++i)
      draft[dimensions_[dimensions_.size() - 1 - i]] =
          std::to_string(sizes.at(std::min(i, sizes.size() - 1)));
    return draft;
  }
  const Shape plain = is_flat_ ? Shape{rows * columns} : Shape{rows, columns};
  return {
      {"shapes",
       format_shape(op_.is_elementwise ? plain : nearest_valid(rows, columns).value_or(plain))}};
}

std::vector<Draft> BatteryShapes::lengths(const std::string& sizes) const {
  std::vector<Draft> drafts;
  const auto add = [&](const std::string& before, const std::string& after) {
    std::vector<std::string> shapes = split_list(sizes);
    for (std::string& shape : shapes) shape.insert(0, before).append(after);
    drafts.push_back({{"shapes", join(shapes, ", ")}});
  };
  if (op_.is_elementwise) {
    add(needs_rows_ ? "3x" : "", "");
  } else if (dimensions_.empty()) {
    Shape leading = nearest_valid(2, 8).value_or(Shape{2, 8});
    leading.pop_back();
    add(leading.empty() ? "" : format_shape(leading) + "x", "");
    add("", "x2");
  }
  for (const std::string& dimension : dimensions_) {
    Draft& draft = drafts.emplace_back();
    for (const std::string& other : dimensions_) draft[other] = "2";
    draft[dimension] = sizes;
  }
  return drafts;
}

std::vector<Draft> BatteryShapes::broadcasts() const {
  std::vector<Draft> drafts;
  for (const Shape& first : {Shape{4, 6}, Shape{3, 4, 6}, Shape{3, 2, 4, 6}}) {
    const std::optional<Case> usual = plain_case(op_, default_dtype(op_), first);
    if (!usual || usual->inputs().size() < 2) continue;
    const auto key = [&](const Operand* input) {
      return key_for(op_, {usual->index_of(*input), Field::kShape}) + "s";
    };
    Draft all;
    for (const Operand* input : usual->inputs()) all[key(input)] = format_shape(input->shape);
    for (const Operand* input : usual->inputs()) {
      std::vector<std::string> shapes;
      for (auto axis = input->shape.begin(); axis != input->shape.end(); ++axis) {
        Shape thin = input->shape;
        thin[axis - input->shape.begin()] = 1;
        shapes.insert(shapes.end(),
                      {format_shape(thin), format_shape({axis + 1, input->shape.end()}),
                       format_shape({*axis})});
      }
      if (!shapes.empty()) drafts.push_back(all + Draft{{key(input), join(shapes, ", ")}});
    }
  }
  return drafts;
}

}  // namespace opgauge
