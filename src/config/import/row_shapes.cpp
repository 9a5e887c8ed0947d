#include "config/import/row_shapes.h"

#include <fmt/format.h>

#include "ops/shapes.h"

namespace opgauge {
namespace {

bool is_same_data(Shape a, Shape b) {
  std::erase(a, 1);
  std::erase(b, 1);
  return a == b || (element_count(a) == element_count(b) && (a.size() == 1 || b.size() == 1));
}

// This gives the shape that one input would have if the row stated only the others.
Shape shape_by_rule(const Op& op, const std::vector<Choice>& choices, size_t input) {
  Case test_case{&op};
  std::vector<Stated> stated;
  for (size_t i = 0; i < choices.size(); ++i) {
    const Argument& argument = op.arguments[i];
    test_case.operands.push_back({&argument});
    test_case.set_value(i, choices[i].value.value_or(argument.default_value));
    stated.push_back({argument.is_read() && i != input ? choices[i].shape : std::nullopt,
                      choices[i].value.has_value()});
  }
  // Another input may not fit yet either. The builder reports what is still wrong afterwards.
  shape_inputs(test_case, stated);
  return test_case.operands[input].shape;
}

}  // namespace

bool fit_input_shapes(const Op& op, std::vector<Choice>& choices, Importer& importer) {
  if (!op.arguments[op.first_tensor].is_read() || !choices[op.first_tensor].shape) return false;
  bool has_changed = false;
  for (const Rule& rule : op.shapes) {
    const size_t i = *op.find(rule.argument);
    std::optional<Shape>& shape = choices[i].shape;
    if (i == op.first_tensor || !shape || choices[i].layout.value_or(Layout{}) != Layout{})
      continue;
    const Shape wanted = shape_by_rule(op, choices, i);
    if (wanted == shape || !is_same_data(wanted, *shape)) continue;
    importer.warn(fmt::format("{} is reshaped to suit {}", rule.argument, op.name));
    shape = wanted;
    has_changed = true;
  }
  return has_changed;
}

// Kernels have no rank 0, so files write a single value as (1,).
void require_output_shape(const Op& op, const Operand& output, const std::optional<Shape>& stated) {
  const Shape& shape = output.shape;
  if (!stated || stated == shape || !output.is_a_result()) return;
  if (is_same_data(shape, *stated) && (!op.is_elementwise || element_count(shape) == 1)) return;
  throw ParseError(fmt::format("the shape of {} is given as {}, but the inputs make it {}",
                               output.argument->name, format_shape(*stated), format_shape(shape)));
}

}  // namespace opgauge
