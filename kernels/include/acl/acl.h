// Include this header for the runtime, and one header from aclnnop/ for each operator.
#pragma once

#include "acl/acl_rt.h"

#ifdef __cplusplus
extern "C" {
#endif

// configPath is ignored and may be null.
ACL_FUNC_VISIBILITY aclError aclInit(const char* configPath);
ACL_FUNC_VISIBILITY aclError aclFinalize(void);

// This is the version of the interface, not of the library.
ACL_FUNC_VISIBILITY aclError aclrtGetVersion(int32_t* major, int32_t* minor, int32_t* patch);

// The text says why this thread's latest call failed. It is null if no call has failed since the
// thread last asked. The text is valid until this thread asks again.
ACL_FUNC_VISIBILITY const char* aclGetRecentErrMsg(void);

#ifdef __cplusplus
}
#endif
