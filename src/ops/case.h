#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ops/op.h"
#include "tensor/layout.h"

namespace opgauge {

// What a case passes for one argument. Only the fields that suit the argument's role are used.
struct Operand {
  const Argument* argument = nullptr;
  DType dtype = DType::kFp32;
  Shape shape{};
  Layout layout{};
  DataSpec data{};
  Number value = 0;               // as the user wrote it
  std::optional<size_t> alias{};  // for an output: the place of the input whose buffer it shares

  View view() const { return make_view(shape, layout); }

  // The value as the library receives it.
  Number passed_value() const;
};

// Which elements of each input hold other values than the case's own, so that a later launch cannot
// pass with the answer to an earlier one.
enum class Variation { kNone, kMiddle, kEnds };

// One call of one entry point.
struct Case {
  const Op* op = nullptr;
  std::vector<Operand> operands;  // one for each argument
  std::string invalid_call;  // if not empty, the call is spoilt in this way and must be refused
  std::string id;
  Variation variation = Variation::kNone;

  const Operand& operator[](std::string_view argument_name) const;
  const Operand& first_tensor() const { return operands[op->first_tensor()]; }
  const Operand& output() const;
  std::vector<const Operand*> inputs() const;
  bool is_in_place() const { return output().argument->role == Role::kInPlace; }

  // Cases of one kind mostly run the same code.
  using Kind = std::pair<const Op*, DType>;
  Kind kind() const { return {op, first_tensor().dtype}; }

  // In place, or through an alias.
  bool overwrites_an_input() const { return is_in_place() || output().alias; }

  // Why the operator's page does not allow these types together, or nothing if it does.
  OptionalError type_mismatch() const { return op->refusal ? op->refusal(*this) : std::nullopt; }

  // Whether a kernel must run: the call is a good one, and its output is not empty.
  bool needs_a_kernel() const { return invalid_call.empty() && element_count(output().shape) > 0; }

  // Bytes read plus bytes written, each distinct element counted once.
  double traffic_bytes() const;

  // The memory that the tensors lie in, gaps included.
  double storage_bytes() const;
};

}  // namespace opgauge
