// This stands in for libopapi.so or libopapi_math.so, or with few entry points for a custom
// package.
#include "libraries/entry_points.h"
#include "libraries/fake_cann/device.h"
#include "libraries/fake_cann/executor_cache.h"

#define LERPS_ENTRY_POINTS(X) LERP_ENTRY_POINTS(X, Lerps, aclScalar)

#define FORWARD(name, parameters, arguments)                                              \
  aclnnStatus name##GetWorkspaceSize(UNPACK parameters, uint64_t* workspaceSize,          \
                                     aclOpExecutor** executor) {                          \
    const aclnnStatus status =                                                            \
        REAL(name##GetWorkspaceSize)(UNPACK arguments, workspaceSize, executor);          \
    if (status == 0)                                                                      \
      fake_cann::look_up(fake_cann::key_of_call(#name, UNPACK arguments), *executor);     \
    return status;                                                                        \
  }                                                                                       \
  aclnnStatus name(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,      \
                   aclrtStream stream) {                                                  \
    if (executor == nullptr) return REAL(name)(nullptr, 0, nullptr, stream);              \
    fake_cann::note_launch(executor);                                                     \
    fake_cann::enqueue_kernel([=] {                                                       \
      REAL(name)(fake_cann::lend_to_kernels(workspace), workspaceSize, executor, stream); \
    });                                                                                   \
    return 0;                                                                             \
  }
ENTRY_POINTS(FORWARD)
