#pragma once

#include <vector>

#include "ops/case.h"

namespace opgauge {

// One argument as it is handed to the C interface, where nothing need be valid.
struct RawArgument {
  const Argument* argument;
  DType dtype;
  Number value;
  View view;
  Shape storage;
  std::optional<size_t> same_object_as{};  // the place of the argument whose aclTensor it is
  bool is_null = false;
  bool has_null_data = false;
  bool has_private_format = false;
};

inline std::vector<RawArgument> raw_arguments(const Case& test_case) {
  std::vector<RawArgument> arguments;
  for (const Operand& operand : test_case.operands) {
    const View view = operand.view();
    const Shape storage = operand.layout == Layout{} ? view.shape : Shape{view.storage_size()};
    arguments.push_back({operand.argument, operand.dtype, operand.value, view, storage});
  }
  return arguments;
}

}  // namespace opgauge
