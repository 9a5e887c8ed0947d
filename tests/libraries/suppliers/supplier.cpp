// A user's library. Unless it only gathers others, it has a sound LeTensor, and a Sinc under the
// names that its macro picks. Every function hands its call on to the library that this links to.
#include <aclnn/aclnn_base.h>
#include <dlfcn.h>

namespace {

template <class... Arguments>
aclnnStatus hand_on(const char* symbol, Arguments... arguments) {
  return reinterpret_cast<aclnnStatus (*)(Arguments...)>(dlsym(RTLD_NEXT, symbol))(arguments...);
}

}  // namespace

#define SINC_PHASE_1(name)                                                  \
  aclnnStatus name(const aclTensor* self, aclTensor* out, uint64_t* size,   \
                   aclOpExecutor** executor) {                              \
    return hand_on("aclnnSincGetWorkspaceSize", self, out, size, executor); \
  }
#define PHASE_2(name, symbol)                                                                     \
  aclnnStatus name(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) { \
    return hand_on(symbol, workspace, size, executor, stream);                                    \
  }
#define SINC_PHASE_2(name) PHASE_2(name, "aclnnSinc")
#define SINC(name) SINC_PHASE_1(name##GetWorkspaceSize) SINC_PHASE_2(name)

// clang-format off
#ifndef GATHERING
extern "C" {
aclnnStatus aclnnLeTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                          aclTensor* out, uint64_t* size, aclOpExecutor** executor) {
  return hand_on("aclnnLeTensorGetWorkspaceSize", self, other, out, size, executor);
}
PHASE_2(aclnnLeTensor, "aclnnLeTensor")
}
#endif

#ifdef HONEST
extern "C" { SINC(aclnnSinc) }
namespace detail { SINC(aclnnSinc) }
#elif defined(MANGLED)
SINC(aclnnSinc)
#elif defined(SCOPED)
namespace mine { SINC(aclnnSinc) }
#elif defined(HIDDEN)
#pragma GCC visibility push(hidden)
extern "C" { SINC(aclnnSinc) }
#pragma GCC visibility pop
#elif defined(MISSPELT)
extern "C" { SINC(aclnnSync) }
#elif defined(MISSPELT_MANGLED)
SINC(aclnnSnic)
#elif defined(HALF_MANGLED)
extern "C" { SINC_PHASE_1(aclnnSincGetWorkspaceSize) }
SINC_PHASE_2(aclnnSinc)
#elif defined(WRONG_FIRST_ENDING)
extern "C" { SINC_PHASE_1(aclnnSincGetWorkspace) SINC_PHASE_2(aclnnSinc) }
#elif defined(WRONG_SECOND_ENDING)
extern "C" { SINC_PHASE_1(aclnnSincGetWorkspaceSize) SINC_PHASE_2(aclnnSincRun) }
#elif defined(FIRST_PHASE_ONLY)
extern "C" { SINC_PHASE_1(aclnnSincGetWorkspaceSize) SINC(aclnnSincBackward) }
#elif defined(OTHER_OPERATORS)
extern "C" { SINC(aclnnSin) SINC(aclnnSinh) SINC(aclnnSinc2) SINC(aclnnSincV2) SINC(aclnnSincBackward) }
#endif
// clang-format on
