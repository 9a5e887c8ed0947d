#pragma once

#include <map>
#include <string>
#include <vector>

#include "config/import/ttk_attributes.h"
#include "config/import/ttk_tensors.h"
#include "formula/fixed.h"

namespace opgauge {

struct KernelInput : TtkTensors::Tensor {
  Node dtype;
  Node range;
  Node format;
  Node file;
};

// A Kernel is what a row in kernel mode comes to, by the alias that fits it.
struct Kernel {
  const Op* op;
  const KernelAlias* alias;
  std::vector<KernelInput> inputs;
  // These are the values under the alias's `reads`.
  std::map<std::string, Literal> values{};
  // The last axis of the kernel's tensor is this axis of the argument.
  std::map<std::string, int> last_axes{};

  const KernelInput* find_input(const std::string& name) const;
  // This evaluates an expression of the alias, and throws ParseError.
  Fixed value_of(const Formula& expression) const;
};

// This throws ParseError, with the reason why each alias of the row's `op_name` does not fit.
Kernel find_kernel(const TtkRow& row, const TtkAttributes& attributes, Importer& importer);

// The row must give this input a shape.
bool is_needed_input(const Argument& argument);

}  // namespace opgauge
