#include "ops/case.h"

#include <algorithm>
#include <stdexcept>

#include "tensor/element.h"

namespace opgauge {

Number Operand::passed_value() const {
  if (argument->role == Role::kCount) return value;
  return nearest_in(argument->role == Role::kScalar ? dtype : DType::kFp64, value);
}

const Operand& Case::operator[](std::string_view argument_name) const {
  for (const Operand& operand : operands) {
    if (operand.argument->name == argument_name) return operand;
  }
  throw std::logic_error(op->name + " has no argument " + std::string(argument_name));
}

const Operand& Case::output() const {
  return *std::ranges::find_if(operands, [](const Operand& o) { return o.argument->is_written(); });
}

std::vector<const Operand*> Case::inputs() const {
  std::vector<const Operand*> result;
  for (const Operand& operand : operands) {
    if (operand.argument->is_read()) result.push_back(&operand);
  }
  return result;
}

double Case::traffic_bytes() const {
  if (element_count(output().shape) == 0) return 0;
  double bytes = 0;
  for (const Operand& operand : operands) {
    if (!operand.argument->is_tensor()) continue;
    const int64_t distinct = operand.view().distinct_elements();
    const int passes = operand.argument->role == Role::kInPlace ? 2 : 1;
    bytes += static_cast<double>(distinct * passes * size_of(operand.dtype));
  }
  return bytes;
}

double Case::storage_bytes() const {
  double bytes = 0;
  for (const Operand& operand : operands) {
    if (!operand.argument->is_tensor() || operand.alias) continue;
    bytes += static_cast<double>(operand.view().storage_size() * size_of(operand.dtype));
  }
  return bytes;
}

}  // namespace opgauge
