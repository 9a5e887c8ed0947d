// One row of a table defines an operator and exports its entry points. For example,
//
//   WITH_INPLACE(Celu, ATEN(celu, self, alpha), TENSOR(self), SCALAR(alpha));
//
// exports both phases of aclnnCelu(self, alpha, out) and of aclnnInplaceCelu(self, alpha). The
// expression sees each parameter under its name, and also `out` and `out_type` as a Kernel does.
#pragma once

#include <ATen/Functions.h>
#include <ATen/TensorOperators.h>

#include "api/executor.h"
#include "torch/table/operator.h"
#include "torch/table/shapes.h"

// NOLINTBEGIN(bugprone-macro-parentheses): types and declared names cannot be parenthesized.

// A parameter is its C type, its name, its Role, and how the expression reads it from a Value.
#define TENSOR(name) (const aclTensor*, name, kRequired, tensor.value())
// A chain of ATen operators would round each step to 16 bits, so such a row reads fp32 instead.
#define WIDE_TENSOR(name) (const aclTensor*, name, kRequired, widened())
#define OPTIONAL_TENSOR(name) (const aclTensor*, name, kOptional, tensor)
#define UNUSED_TENSOR(name) (const aclTensor*, name, kUnused, tensor)
#define OUTPUT(name) (const aclTensor*, name, kOutput, tensor)
#define SCALAR(name) (const aclScalar*, name, kRequired, scalar.value())
#define OPTIONAL_SCALAR(name) (const aclScalar*, name, kOptional, scalar)
#define NUMBER(name) (const aclScalar*, name, kNumber, tensor.value())
#define BOOL(name) (bool, name, kRequired, scalar->toBool())
#define INT(name) (int, name, kRequired, scalar->toLong())
#define INT64(name) (int64_t, name, kRequired, scalar->toLong())
#define FLOAT(name) (float, name, kRequired, scalar->toDouble())
#define DOUBLE(name) (double, name, kRequired, scalar->toDouble())
#define DTYPE(name) (aclDataType, name, kRequired, scalar->toLong())
#define STRING(name) (const char*, name, kRequired, text)

// This calls an ATen operator, in its `_out` form where that is possible.
#define ATEN(function, ...) \
  (out.defined() ? at::function##_out(out, __VA_ARGS__) : at::function(__VA_ARGS__))

// The output follows the listed parameters.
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

// A row with an unusual signature uses these two directly.
#define DEFINE_OPERATOR(name, shape_rule, expression, ...)                     \
  at::Tensor run_##name(const Value* cursor, [[maybe_unused]] at::Tensor& out, \
                        [[maybe_unused]] at::ScalarType out_type) {            \
    FOR_EACH(READ_VALUE, __VA_ARGS__)                                          \
    return expression;                                                         \
  }                                                                            \
  constexpr Operator k##name##Operator = {#name, shape_rule, run_##name}

#define EXPORT(function, name, ...)                                                       \
  extern "C" ACL_FUNC_VISIBILITY aclnnStatus function##GetWorkspaceSize(                  \
      FOR_EACH(DECLARE_PARAMETER, __VA_ARGS__) uint64_t* workspaceSize,                   \
      aclOpExecutor** executor) {                                                         \
    return plan_call(__func__, k##name##Operator, {FOR_EACH(PASS_ARGUMENT, __VA_ARGS__)}, \
                     workspaceSize, executor);                                            \
  }                                                                                       \
  extern "C" ACL_FUNC_VISIBILITY ACLNN_DEFINE_PHASE_2(function, #name) static_assert(true)

#define DECLARE_PARAMETER(type, name, role, read) type name,
#define PASS_ARGUMENT(type, name, role, read) {#name, Role::role, name},
#define READ_VALUE(type, name, role, read) [[maybe_unused]] const auto& name = (cursor++)->read;

// This applies `action` to each of up to seven parameters.
#define FOR_EACH(action, first, ...) action first __VA_OPT__(FOR_EACH_2(action, __VA_ARGS__))
#define FOR_EACH_2(action, first, ...) action first __VA_OPT__(FOR_EACH_3(action, __VA_ARGS__))
#define FOR_EACH_3(action, first, ...) action first __VA_OPT__(FOR_EACH_4(action, __VA_ARGS__))
#define FOR_EACH_4(action, first, ...) action first __VA_OPT__(FOR_EACH_5(action, __VA_ARGS__))
#define FOR_EACH_5(action, first, ...) action first __VA_OPT__(FOR_EACH_6(action, __VA_ARGS__))
#define FOR_EACH_6(action, first, ...) action first __VA_OPT__(FOR_EACH_7(action, __VA_ARGS__))
#define FOR_EACH_7(action, last) action last

// NOLINTEND(bugprone-macro-parentheses)
