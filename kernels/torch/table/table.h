// One row of a table defines an operator and exports its entry points. For example,
//
//   WITH_INPLACE(Celu, ATEN(celu, self, alpha), TENSOR(self), SCALAR(alpha));
//
// exports both phases of aclnnCelu(self, alpha, out) and of aclnnInplaceCelu(self, alpha). The
// expression sees each input under its name, and also `out`, `out_type` and `device`.
//
// A row that is not elementwise lists its outputs, and has an expression for their shapes first:
//
//   GENERAL(Amax, reduced(self, dim, keepDim), ATEN(amax, self, dim, keepDim), TENSOR(self),
//           INTS(dim), BOOL(keepDim), OUTPUT(out));
//
// The shape expression sees each input as a Value, and also `call`.
#pragma once

#include <ATen/Functions.h>
#include <ATen/TensorOperators.h>

#include "api/executor.h"
#include "torch/table/operator.h"
#include "torch/table/precision.h"
#include "torch/table/shapes.h"

// NOLINTBEGIN(bugprone-macro-parentheses): types and declared names cannot be parenthesized.

// A parameter is its C type, its name and its Role. An input also says how the expression reads it
// from the Value at `cursor`. precision.h explains the wide and fused tensors.
#define TENSOR(name) (const aclTensor*, name, kRequired, *cursor->tensor)
#define WIDE_TENSOR(name) (const aclTensor*, name, kRequired, widen(*cursor->tensor))
#define FUSED_TENSOR(name) (const aclTensor*, name, kRequired, for_fused(*cursor->tensor, out_type))
#define GPU_FUSED_TENSOR(name) \
  (const aclTensor*, name, kRequired, for_fused_on_gpu(*cursor->tensor, out_type))
#define OPTIONAL_TENSOR(name) (const aclTensor*, name, kOptional, cursor->tensor)
#define OPTIONAL_WIDE_TENSOR(name) (const aclTensor*, name, kOptional, widen(cursor->tensor))
#define UNUSED_TENSOR(name) (const aclTensor*, name, kUnused, cursor->tensor)
#define TENSORS(name) (const aclTensorList*, name, kRequired, cursor->members)
// The expression must not write an inout tensor. It returns the new value, as for an output.
#define INOUT(name) (const aclTensor*, name, kInout, *cursor->tensor)
#define OPTIONAL_INOUT(name) (const aclTensor*, name, kOptionalInout, cursor->tensor)
#define OUTPUT(name) (const aclTensor*, name, kOutput)
#define OPTIONAL_OUTPUT(name) (const aclTensor*, name, kOptionalOutput)
#define SCALAR(name) (const aclScalar*, name, kRequired, *cursor->scalar)
#define OPTIONAL_SCALAR(name) (const aclScalar*, name, kOptional, cursor->scalar)
#define NUMBER(name) (const aclScalar*, name, kNumber, *cursor->tensor)
#define INTS(name) (const aclIntArray*, name, kRequired, at::IntArrayRef(cursor->integers))
// A null array reads as an empty one.
#define OPTIONAL_INTS(name) (const aclIntArray*, name, kOptional, at::IntArrayRef(cursor->integers))
#define OUTPUT_MASK(name) (const aclBoolArray*, name, kRequired, cursor->three_flags())
#define BOOL(name) (bool, name, kRequired, cursor->scalar->toBool())
#define INT(name) (int, name, kRequired, cursor->scalar->toLong())
#define INT64(name) (int64_t, name, kRequired, cursor->scalar->toLong())
#define IN_RANGE(type, name, lowest, highest) \
  (type, name, kRequired, cursor->integer_in(lowest, highest))
#define FLOAT(name) (float, name, kRequired, cursor->scalar->toDouble())
#define DOUBLE(name) (double, name, kRequired, cursor->scalar->toDouble())
#define DTYPE(name) \
  (aclDataType, name, kRequired, static_cast<aclDataType>(cursor->scalar->toInt()))
#define STRING(name) (const char*, name, kRequired, cursor->text)

// This calls an ATen operator, in its `_out` form where that is possible.
#define ATEN(function, ...) \
  (out.defined() ? at::function##_out(out, __VA_ARGS__) : at::function(__VA_ARGS__))

// These rows are elementwise. The output follows the listed parameters.
#define OPERATOR(name, expression, ...) \
  SHAPED_OPERATOR(name, broadcast_shape, expression, __VA_ARGS__)

#define SHAPED_OPERATOR(name, shape_rule, expression, ...)    \
  DEFINE_OPERATOR(name, shape_rule, expression, __VA_ARGS__); \
  EXPORT(aclnn##name, name, __VA_ARGS__, OUTPUT(out))

#define WITH_INPLACE(name, expression, ...) \
  OPERATOR(name, expression, __VA_ARGS__);  \
  EXPORT(aclnnInplace##name, name, __VA_ARGS__)

#define ONLY_INPLACE(name, shape_rule, expression, ...)       \
  DEFINE_OPERATOR(name, shape_rule, expression, __VA_ARGS__); \
  EXPORT(aclnnInplace##name, name, __VA_ARGS__)

// An elementwise row with an unusual signature uses this and EXPORT directly.
#define DEFINE_OPERATOR(name, shape_rule, expression, ...) \
  DEFINE_KERNEL(name, expression, __VA_ARGS__)             \
  constexpr Operator k##name##Operator = {#name, true, one_shape<shape_rule>, run_##name}

#define GENERAL(name, shapes, expression, ...)                                         \
  static Shapes shapes_of_##name(Call& call) {                                         \
    const Value* cursor = call.values.data();                                          \
    FOR_EACH(NAME_VALUE, __VA_ARGS__)                                                  \
    return to_shapes(shapes);                                                          \
  }                                                                                    \
  DEFINE_KERNEL(name, expression, __VA_ARGS__)                                         \
  constexpr Operator k##name##Operator = {#name, false, shapes_of_##name, run_##name}; \
  EXPORT(aclnn##name, name, __VA_ARGS__)

// The in-place form has the same parameters without the output.
#define GENERAL_WITH_INPLACE(name, shapes, expression, ...) \
  GENERAL(name, shapes, expression, __VA_ARGS__);           \
  EXPORT_WITH(DECLARE_INPUT, PASS_INPUT, aclnnInplace##name, name, __VA_ARGS__)

#define DEFINE_KERNEL(name, expression, ...)                                       \
  static Results run_##name(const Value* cursor, [[maybe_unused]] at::Tensor& out, \
                            [[maybe_unused]] at::ScalarType out_type,              \
                            [[maybe_unused]] c10::Device device) {                 \
    FOR_EACH(READ_VALUE, __VA_ARGS__)                                              \
    return to_results(expression);                                                 \
  }

#define EXPORT(function, name, ...) \
  EXPORT_WITH(DECLARE_PARAMETER, PASS_ARGUMENT, function, name, __VA_ARGS__)

#define EXPORT_WITH(declare, pass, function, name, ...)                                         \
  extern "C" ACL_FUNC_VISIBILITY aclnnStatus function##GetWorkspaceSize(                        \
      FOR_EACH(declare, __VA_ARGS__) uint64_t* workspaceSize, aclOpExecutor** executor) {       \
    return plan_call(__func__, k##name##Operator, {FOR_EACH(pass, __VA_ARGS__)}, workspaceSize, \
                     executor);                                                                 \
  }                                                                                             \
  extern "C" ACL_FUNC_VISIBILITY ACLNN_DEFINE_PHASE_2(function, #name) static_assert(true)

#define DECLARE_PARAMETER(type, name, ...) type name,
#define PASS_ARGUMENT(type, name, role, ...) {#name, Role::role, name},

// These give nothing for a pure output, which has no way to be read.
#define DECLARE_INPUT(type, name, role, ...) __VA_OPT__(DECLARE_PARAMETER(type, name, role))
#define PASS_INPUT(type, name, role, ...) __VA_OPT__(PASS_ARGUMENT(type, name, role, __VA_ARGS__))
#define NAME_VALUE(type, name, role, ...) \
  __VA_OPT__([[maybe_unused]] const Value& name = *cursor++;)
#define READ_VALUE(type, name, role, ...) \
  __VA_OPT__([[maybe_unused]] const auto& name = __VA_ARGS__; ++cursor;)

// This applies `action` to each of up to 13 parameters.
#define FOR_EACH(action, first, ...) action first __VA_OPT__(FOR_EACH_2(action, __VA_ARGS__))
#define FOR_EACH_2(action, first, ...) action first __VA_OPT__(FOR_EACH_3(action, __VA_ARGS__))
#define FOR_EACH_3(action, first, ...) action first __VA_OPT__(FOR_EACH_4(action, __VA_ARGS__))
#define FOR_EACH_4(action, first, ...) action first __VA_OPT__(FOR_EACH_5(action, __VA_ARGS__))
#define FOR_EACH_5(action, first, ...) action first __VA_OPT__(FOR_EACH_6(action, __VA_ARGS__))
#define FOR_EACH_6(action, first, ...) action first __VA_OPT__(FOR_EACH_7(action, __VA_ARGS__))
#define FOR_EACH_7(action, first, ...) action first __VA_OPT__(FOR_EACH_8(action, __VA_ARGS__))
#define FOR_EACH_8(action, first, ...) action first __VA_OPT__(FOR_EACH_9(action, __VA_ARGS__))
#define FOR_EACH_9(action, first, ...) action first __VA_OPT__(FOR_EACH_10(action, __VA_ARGS__))
#define FOR_EACH_10(action, first, ...) action first __VA_OPT__(FOR_EACH_11(action, __VA_ARGS__))
#define FOR_EACH_11(action, first, ...) action first __VA_OPT__(FOR_EACH_12(action, __VA_ARGS__))
#define FOR_EACH_12(action, first, ...) action first __VA_OPT__(FOR_EACH_13(action, __VA_ARGS__))
#define FOR_EACH_13(action, last) action last

// NOLINTEND(bugprone-macro-parentheses)
