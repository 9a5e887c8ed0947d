// libopapi.so or libopapi_math.so; with only a few entry points, a custom package.
#include "libraries/entry_points.h"
#include "libraries/fake_cann/device.h"

#define LERPS_ENTRY_POINTS(X) LERP_ENTRY_POINTS(X, Lerps, aclScalar)

#define FORWARD(name, parameters, arguments)                                              \
  aclnnStatus name##GetWorkspaceSize(UNPACK parameters, uint64_t* workspaceSize,          \
                                     aclOpExecutor** executor) {                          \
    return REAL(name##GetWorkspaceSize)(UNPACK arguments, workspaceSize, executor);       \
  }                                                                                       \
  aclnnStatus name(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,      \
                   aclrtStream stream) {                                                  \
    if (executor == nullptr) return REAL(name)(nullptr, 0, nullptr, stream);              \
    fake_cann::enqueue_kernel([=] {                                                       \
      REAL(name)(fake_cann::lend_to_kernels(workspace), workspaceSize, executor, stream); \
    });                                                                                   \
    return 0;                                                                             \
  }
ENTRY_POINTS(FORWARD)
