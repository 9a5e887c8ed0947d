#pragma once

#include <aclnn/aclnn_base.h>
#include <aclnnop/aclnn_util.h>
#include <dlfcn.h>

// This is the function of that name in the library that this one links to.
#define NEXT(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

// A library that wraps every entry point gets each as X(name, (parameters), (arguments)). Whether
// an output is declared const varies from header to header, and is nothing to the ABI; here all
// are.
#define UNPACK(...) __VA_ARGS__
// clang-format off
#define SINC_ENTRY_POINTS(X) \
  X(aclnnSinc, (const aclTensor* self, const aclTensor* out), (self, out)) \
  X(aclnnInplaceSinc, (const aclTensor* self), (self))
#define LERP_ENTRY_POINTS(X, name, Weight) \
  X(aclnn##name, (const aclTensor* self, const aclTensor* end, const Weight* weight, const aclTensor* out), (self, end, weight, out)) \
  X(aclnnInplace##name, (const aclTensor* self, const aclTensor* end, const Weight* weight), (self, end, weight))
#define COMPARISON_ENTRY_POINTS(X, name, Other) \
  X(aclnn##name, (const aclTensor* self, const Other* other, const aclTensor* out), (self, other, out)) \
  X(aclnnInplace##name, (const aclTensor* self, const Other* other), (self, other))
#define RELATION_ENTRY_POINTS(X, relation) \
  COMPARISON_ENTRY_POINTS(X, relation##Scalar, aclScalar) \
  COMPARISON_ENTRY_POINTS(X, relation##Tensor, aclTensor)
#define ALL_ENTRY_POINTS(X) \
  SINC_ENTRY_POINTS(X) \
  LERP_ENTRY_POINTS(X, Lerps, aclScalar) LERP_ENTRY_POINTS(X, Lerp, aclTensor) \
  RELATION_ENTRY_POINTS(X, Lt) RELATION_ENTRY_POINTS(X, Le) RELATION_ENTRY_POINTS(X, Gt) \
  RELATION_ENTRY_POINTS(X, Ge) RELATION_ENTRY_POINTS(X, Eq) RELATION_ENTRY_POINTS(X, Ne) \
  X(aclnnLogSpace, (const aclScalar* start, const aclScalar* end, int64_t steps, double base, const aclTensor* out), (start, end, steps, base, out)) \
  X(aclnnLinspace, (const aclScalar* start, const aclScalar* end, int64_t steps, const aclTensor* out), (start, end, steps, out))
// clang-format on

#define DECLARE_ENTRY_POINT(name, parameters, arguments)                                       \
  ACLNN_API aclnnStatus name##GetWorkspaceSize(UNPACK parameters, uint64_t* workspaceSize,     \
                                               aclOpExecutor** executor);                      \
  ACLNN_API aclnnStatus name(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, \
                             aclrtStream stream);
extern "C" {
ALL_ENTRY_POINTS(DECLARE_ENTRY_POINT)
}
