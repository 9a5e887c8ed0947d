// What every operator header needs.
#pragma once

#include "aclnn/acl_meta.h"

extern "C" {

// Neither is needed after aclInit; both are harmless.
ACL_FUNC_VISIBILITY aclnnStatus aclnnInit(const char* configPath);
ACL_FUNC_VISIBILITY aclnnStatus aclnnFinalize();
}
