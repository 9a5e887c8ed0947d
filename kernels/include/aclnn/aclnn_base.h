// Every operator header includes this one.
#pragma once

#include "aclnn/acl_meta.h"

extern "C" {

// Neither call is needed after aclInit; both are harmless.
ACL_FUNC_VISIBILITY aclnnStatus aclnnInit(const char* configPath);
ACL_FUNC_VISIBILITY aclnnStatus aclnnFinalize();
}
