// These functions say where PyTorch runs, and turn its failures into statuses.
#pragma once

#include <c10/core/Device.h>
#include <c10/core/Stream.h>
#include <c10/util/Exception.h>

#include "api/device.h"
#include "api/error.h"

namespace aclnn::pytorch {

// The type is chosen once, from ACLNN_TORCH_DEVICE and what is present.
c10::DeviceType device_type();
inline bool on_cpu() { return device_type() == c10::kCPU; }

c10::Device current_device();

// A null `stream` is the current device's default.
c10::Stream torch_stream(device::Stream* stream);

// PyTorch's own what() ends in a stack trace, which is no use in aclGetRecentErrMsg.
auto call_torch(auto body) {
  try {
    return body();
  } catch (const c10::Error& error) {
    fail(ACL_ERROR_RT_INTERNAL_ERROR, "PyTorch: ", error.what_without_backtrace());
  }
}

}  // namespace aclnn::pytorch
