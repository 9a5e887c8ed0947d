#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ops/literal.h"
#include "ops/op.h"
#include "tensor/data_spec.h"
#include "tensor/layout.h"

namespace opgauge {

// An optional argument that a case leaves out is replaced by this one, which has Role::kNone.
const Argument& no_argument();

// An Operand is what a case passes for one argument. The role decides which fields are used.
struct Operand {
  const Argument* argument = nullptr;
  DType dtype = DType::kFp32;
  Shape shape{};
  Layout layout{};
  DataSpec data{};
  // The value is kept as the user wrote it. The library gets passed_value().
  Number value = 0;
  std::string text{};
  // An output may share the buffer of the input at this index.
  std::optional<size_t> alias{};
  // The output is passed, but this case does not say what it holds afterwards.
  bool is_unspecified = false;
  Number imag = 0;
  // This file judges the output, in place of any model.
  std::optional<DataFile> expected{};

  View view() const { return make_view(shape, layout); }
  DType passed_dtype() const { return argument->has_dtype() ? dtype : argument->c_type; }
  Number passed_value() const;
  std::vector<Number> passed_items() const;
  Literal literal() const { return {value, text, is_none(), imag}; }
  bool is_none() const { return argument->role == Role::kNone; }
  bool is_a_result() const { return argument->is_written() && !is_unspecified; }
  bool overwrites_an_input() const { return argument->role == Role::kInPlace || alias; }
};

// A variation changes some elements of each input, so that a later launch cannot pass with the
// answer to an earlier launch. From kExactSums on they are probes, which replace all the data.
// clang-format off
enum class Variation {
  kNone, kMiddle, kEnds,
  kExactSums, kLargeTerms, kSecondFactor, kLargeMean, kTinyValues, kPeaks, kTroughs,
  kOneSpecial, kRunOfSpecials,
};
// clang-format on

// The supervisor has run the case's Python functions, and has left their results in a folder.
struct PythonResults {
  std::string folder{};
  // The folder has these inputs, which a plug-in has made.
  std::vector<size_t> made_inputs{};
  bool has_outputs = false;
  // The functions take no variation of the inputs, so the folder has only the outputs of kNone.
  bool forbids_variations = false;

  // The `kind` is "input", "made", "value", "error", or "own" for a result in the case's dtypes.
  DataFile file(Variation variation, size_t operand, std::string_view kind) const;
};

// A Case is one call of one entry point. It has an operand for each argument.
struct Case {
  const Op* op = nullptr;
  std::vector<Operand> operands{};
  // If this is not empty, the call is corrupted in the named way, and the library must refuse it.
  std::string invalid_call{};
  std::string id{};
  Variation variation = Variation::kNone;
  PythonResults python{};

  void adopt(PythonResults results);
  const Operand& operator[](std::string_view argument_name) const;
  // This gives the argument at the index a value, or leaves it out.
  void set_value(size_t index, const Literal& value);
  size_t index_of(const Operand& operand) const { return &operand - operands.data(); }
  const Operand& first_tensor() const { return operands[op->first_tensor]; }
  const Operand& first_output() const;
  std::vector<const Operand*> inputs() const { return operands_where(&Argument::is_read); }
  std::vector<const Operand*> outputs() const;
  std::vector<const Operand*> operands_where(bool (Argument::*matches)() const) const;

  // This gives the members of the list that starts at the operand.
  std::vector<const Operand*> members_of(const Operand& first_member) const;

  // An aligned input broadcasts as if its shape ended in this many sizes of 1. The count is
  // negative if the input does not fit.
  int64_t padding_of(const Operand& input) const;
  // This is the axis of the first tensor along which an aligned input starts.
  int64_t axis_of(const Operand& input) const;

  bool has_expected_files() const;
  bool has_given_data() const;
  // Nothing would know the results of other inputs, so every launch has the same.
  bool has_fixed_inputs() const { return python.forbids_variations || has_expected_files(); }
  // These are the files of the inputs and of the expected results.
  std::vector<const DataFile*> files() const;

  bool is_in_place() const { return first_output().argument->role == Role::kInPlace; }
  // Cases of one kind mostly run the same code.
  using Kind = std::pair<const Op*, DType>;
  Kind kind() const { return {op, first_tensor().dtype}; }

  int64_t output_elements() const;
  bool needs_a_kernel() const { return invalid_call.empty() && output_elements() > 0; }
  // Traffic is the bytes read plus the bytes written. Each distinct element counts once.
  double traffic_bytes() const;
  // Storage is the memory that the tensors lie in, with their gaps.
  double storage_bytes() const;
};

// A RawArgument is an argument as the C interface gets it, where nothing needs to be valid.
struct RawArgument {
  const Argument* argument;
  DType dtype;
  Number value;
  View view;
  Shape storage;
  std::string text{};
  Number imag = 0;
  // The aclTensor of the argument at this index is passed here too.
  std::optional<size_t> same_object_as{};
  bool is_null = false;
  // A dimension is not passed, and a later member of a list is passed with the first.
  bool is_passed = true;
  bool has_null_data = false;
  bool has_private_format = false;
};

std::vector<RawArgument> raw_arguments(const Case& test_case);

}  // namespace opgauge
