#include "config/battery_shapes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <ranges>

#include "base/text.h"
#include "config/case_builder.h"
#include "config/keys.h"
#include "ops/family_rules.h"

namespace opgauge {
namespace {

// An operator may need sizes that are multiples of one of these.
constexpr std::array<int64_t, 7> kMultiples = {1, 2, 4, 8, 32, 64, 128};

int64_t rounded_up(int64_t size, int64_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

Draft with_shape(const Shape& shape) { return {{"shapes", format_shape(shape)}}; }

// Each of these has a size of 1 in place of one size.
std::vector<std::string> thinner_shapes(const Shape& shape) {
  std::vector<std::string> shapes;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    Shape thin = shape;
    thin[axis] = 1;
    shapes.push_back(format_shape(thin));
  }
  return shapes;
}

// These are each axis alone, and the last axes from each one on.
std::vector<std::string> shorter_shapes(const Shape& shape) {
  std::vector<std::string> shapes;
  for (auto axis = shape.begin(); axis != shape.end(); ++axis)
    shapes.insert(shapes.end(), {format_shape({axis + 1, shape.end()}), format_shape({*axis})});
  return shapes;
}

}  // namespace

BatteryShapes::BatteryShapes(const Op& op, const Keys& keys) : op_(op), keys_(keys) {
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

OptionalError BatteryShapes::shortage() const {
  if (op_.is_elementwise) return std::nullopt;
  const Rule* rule = find_rule(op_.shapes, op_.arguments[op_.first_tensor]);
  std::vector<Draft> promised = {matrix(37, 29)};
  const size_t rank = nearest_valid(37, 29, {}).value_or(Shape{}).size();
  if (rule == nullptr && (rank < 2 || rank > 4)) promised = {with_shape({37, 128})};
  if (rule != nullptr && rule->formula.text.find("...") != std::string::npos)
    promised.push_back({{"shapes", "4x256x128, 2x4x256x128"}});
  for (const Draft& sizes : promised) {
    if (OptionalError error = misfit(sizes, op_, keys_)) return error;
  }
  return std::nullopt;
}

// An operator may need more axes, fewer, or a last one that can be split.
std::optional<Shape> BatteryShapes::nearest_valid(int64_t rows, int64_t columns,
                                                  const Draft& setting) const {
  for (const int64_t multiple : kMultiples) {
    for (Shape shape :
         {Shape{rows}, Shape{2, 4, rows}, Shape{4, rows}, Shape{}, Shape{2, 2, 4, rows}}) {
      shape.push_back(rounded_up(columns, multiple));
      if (fits(setting + with_shape(shape))) return shape;
    }
  }
  return std::nullopt;
}

// Sizes that differ show an axis that is taken for another. The last dimensions are the largest.
Draft BatteryShapes::dimensions(int64_t rows, int64_t columns, int64_t multiple) const {
  // A matrix unit takes its main path only if all three sizes fill its tiles.
  const int64_t tile = std::gcd(std::gcd(rows, columns), kMultiples.back());
  std::array<int64_t, 6> sizes = {columns, rows, rounded_up(rows / 2 + 2, tile), 3, 2, 4};
  for (size_t i = 0; i < 3 && multiple > 1; ++i) {
    sizes[i] = rounded_up(sizes[i], multiple);
    while (std::count(sizes.begin(), sizes.begin() + i, sizes[i]) > 0) sizes[i] += multiple;
  }
  Draft draft;
  for (size_t i = 0; i < dimensions_.size(); ++i)
    draft[dimensions_[dimensions_.size() - 1 - i]] =
        std::to_string(sizes.at(std::min(i, sizes.size() - 1)));
  return draft;
}

Draft BatteryShapes::matrix(int64_t rows, int64_t columns, const Draft& setting) const {
  const Shape plain = is_flat_ ? Shape{rows * columns} : Shape{rows, columns};
  if (op_.is_elementwise) return with_shape(plain);
  if (dimensions_.empty()) return with_shape(nearest_valid(rows, columns, setting).value_or(plain));
  for (const int64_t multiple : kMultiples) {
    if (Draft draft = dimensions(rows, columns, multiple); fits(setting + draft)) return draft;
  }
  return dimensions(rows, columns, 1);
}

Draft BatteryShapes::tiled() const {
  Draft draft = {{"shapes", "3x132x70, 2x300x9, 2x12x35x34, 2x96x5x7"}};
  const Rule* rule = find_rule(op_.shapes, op_.arguments[op_.first_tensor]);
  for (size_t i = 0; rule != nullptr && i < op_.arguments.size(); ++i) {
    const Argument& argument = op_.arguments[i];
    if (argument.role == Role::kDimension &&
        std::ranges::count(rule->formula.steps, argument.name, &Step::argument) == 0)
      draft[key_for(op_, {i, Field::kValue})] = "130";
  }
  return draft;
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
    Shape leading = nearest_valid(2, 8, {}).value_or(Shape{2, 8});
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

std::vector<Draft> BatteryShapes::proportions() const {
  constexpr int64_t kLong = 1031;
  constexpr int64_t kWide = 33;
  std::vector<Draft> drafts = {matrix(128, 256)};
  if (dimensions_.empty()) {
    for (const int64_t other : {int64_t{1}, kWide})
      drafts.insert(drafts.end(), {matrix(other, kLong), matrix(kLong, other)});
  }
  // The dimensions before the last three are batches, and stay short.
  const auto varied = dimensions_ | std::views::reverse | std::views::take(3);
  for (const std::string& dimension : varied) {
    Draft& draft = drafts.emplace_back(matrix(2, 2));
    for (const std::string& other : varied) draft[other] = fmt::format("1, {}", kWide);
    draft[dimension] = std::to_string(kLong);
  }
  return drafts;
}

std::vector<Draft> BatteryShapes::broadcasts() const {
  std::vector<Draft> drafts;
  // The sizes pass those of common tiles, whose edges a broadcast must cross.
  for (const Shape& first : {Shape{36, 68}, Shape{3, 36, 68}, Shape{3, 2, 36, 68}}) {
    const std::optional<Case> usual = plain_case(op_, default_dtype(op_), first);
    if (!usual || usual->inputs().size() < 2) continue;
    const auto shaped = [&](const Operand* input, const std::vector<std::string>& shapes) {
      const std::string key = key_for(op_, {usual->index_of(*input), Field::kShape}) + "s";
      return shapes.empty() ? Draft{} : Draft{{key, join(shapes, ", ")}};
    };
    const std::vector<const Operand*> inputs = usual->inputs();
    Draft all;
    for (const Operand* input : inputs) all = all + shaped(input, {format_shape(input->shape)});
    for (const Operand* input : inputs) {
      const Draft thin = all + shaped(input, thinner_shapes(input->shape));
      drafts.insert(drafts.end(), {thin, all + shaped(input, shorter_shapes(input->shape))});
      // Such an input may also have more axes than usual, and others may then follow it.
      if (input->argument->takes_any_shape)
        drafts.push_back(with_shape(first) + shaped(input, shorter_shapes(first)));
      for (const Operand* other : inputs) {
        if (other < input) drafts.push_back(thin + shaped(other, thinner_shapes(other->shape)));
      }
    }
  }
  return drafts;
}

}  // namespace opgauge
