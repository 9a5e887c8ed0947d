// This file chooses between PyTorch's CPU and CUDA sides.
#include "api/device.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <torch/version.h>

#include <cstdlib>
#include <string_view>

#include "torch/cuda_driver.h"
#include "torch/runtime.h"

namespace aclnn::pytorch {
namespace {

const char* cuda_obstacle() {
  if (!c10::impl::hasDeviceGuardImpl(c10::kCUDA)) return "this libtorch has no CUDA side";
  if (c10::impl::getDeviceGuardImpl(c10::kCUDA)->deviceCount() == 0) return "no card is visible";
  return nullptr;
}

c10::DeviceType choose_device_type() {
  const char* setting = std::getenv("ACLNN_TORCH_DEVICE");
  const std::string_view wanted = setting != nullptr ? setting : "";
  if (wanted == "cpu") return c10::kCPU;
  if (!wanted.empty() && wanted != "cuda") {
    fail(ACL_ERROR_INVALID_PARAM, "ACLNN_TORCH_DEVICE is ", wanted, ", but must be cpu or cuda");
  }
  const char* obstacle = cuda_obstacle();
  if (obstacle == nullptr) return c10::kCUDA;
  if (wanted.empty()) return c10::kCPU;
  fail(ACL_ERROR_RT_NO_DEVICE, "ACLNN_TORCH_DEVICE is cuda, but ", obstacle);
}

// Left alone, PyTorch takes MKL's count, which follows MKL_NUM_THREADS and leaves out hyperthreads.
void follow_omp_num_threads() {
  const char* setting = std::getenv("OMP_NUM_THREADS");
  const int threads = setting != nullptr ? static_cast<int>(std::strtol(setting, nullptr, 10)) : 0;
  if (threads > 0) at::set_num_threads(threads);
}

// Left alone, cuBLAS may split a long 16-bit product, and round each part to 16 bits.
void keep_partial_sums_in_fp32() {
  at::globalContext().setAllowFP16ReductionCuBLAS(false);
  at::globalContext().setAllowBF16ReductionCuBLAS(false);
}

const c10::impl::DeviceGuardImplInterface& devices() {
  return *c10::impl::getDeviceGuardImpl(device_type());
}

}  // namespace

c10::DeviceType device_type() {
  static const c10::DeviceType type = [] {
    follow_omp_num_threads();
    keep_partial_sums_in_fp32();
    return choose_device_type();
  }();
  return type;
}

c10::Device current_device() { return devices().getDevice(); }

}  // namespace aclnn::pytorch

namespace aclnn::device {

using namespace pytorch;

void initialize() { device_type(); }

int32_t count() { return devices().deviceCount(); }

void select(int32_t id) {
  call_torch([&] { devices().setDevice({device_type(), static_cast<c10::DeviceIndex>(id)}); });
}

std::string name() {
  if (on_cpu()) return "torch-cpu: PyTorch " TORCH_VERSION;
  return "torch-cuda: PyTorch " TORCH_VERSION " on " + card_name(current_device().index());
}

void synchronize() {
  if (on_cpu()) return;
  call_torch([] { at::detail::getCUDAHooks().deviceSynchronize(current_device().index()); });
}

}  // namespace aclnn::device
