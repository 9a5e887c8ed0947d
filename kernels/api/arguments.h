// These functions check an operator's arguments. Each failure names the argument.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "api/dtype.h"
#include "api/error.h"
#include "api/scalar.h"
#include "api/tensor.h"

namespace aclnn {

template <class T>
struct Argument {
  const char* name = nullptr;
  const T* value = nullptr;

  const T* operator->() const { return value; }
};

using TensorArgument = Argument<aclTensor>;
using ScalarArgument = Argument<aclScalar>;

// Every operator checks this first, since 161001 outranks 161002.
void require_present(const auto&... arguments) {
  (require_pointer(arguments.value, arguments.name, ACLNN_ERR_PARAM_NULLPTR), ...);
}

void require_dtype(const auto& argument, DTypeSet allowed) {
  if (allowed.contains(argument->dtype)) return;
  refuse(argument.name, " has dtype ", name_of(argument->dtype), "; supported are ",
         allowed.names());
}

void require_same_dtype(const auto& argument, const auto& model) {
  if (argument->dtype == model->dtype) return;
  refuse(argument.name, " has dtype ", name_of(argument->dtype), ", but must match ", model.name,
         ", which has ", name_of(model->dtype));
}

aclDataType require_promotion(const auto& a, const auto& b) {
  if (const auto common = promote(a->dtype, b->dtype)) return *common;
  refuse(a.name, " has dtype ", name_of(a->dtype), " and ", b.name, " has ", name_of(b->dtype),
         ", but uint16, uint32 and uint64 combine only with themselves");
}

void require_cast(aclDataType from, TensorArgument out);

// This checks rank, format, shape, strides and bounds, and returns the number of elements.
int64_t require_valid_view(TensorArgument tensor);

// This checks the data pointer of a tensor that is not empty, and returns its first element.
std::byte* require_data(TensorArgument tensor);

std::string format_dims(std::span<const int64_t> dims);

}  // namespace aclnn
