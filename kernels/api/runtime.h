// The files of runtime calls share these helpers.
#pragma once

#include "api/device.h"
#include "api/error.h"

namespace aclnn {

void require_runtime_pointer(const auto* pointer, const char* name) {
  require_pointer(pointer, name, ACL_ERROR_INVALID_PARAM);
}

void require_current_device();

// Null is accepted, since it is the default stream.
device::Stream* require_stream(aclrtStream stream);

}  // namespace aclnn
