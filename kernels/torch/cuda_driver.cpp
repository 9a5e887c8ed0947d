#include "torch/cuda_driver.h"

#include <dlfcn.h>

#include <array>

#include "api/error.h"

namespace aclnn::pytorch {
namespace {

// The arguments must have exactly the types of the driver function's parameters.
template <class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* const symbol = driver != nullptr ? dlsym(driver, name) : nullptr;
  if (symbol == nullptr)
    fail(ACL_ERROR_RT_INTERNAL_ERROR, "cannot load ", name, " of libcuda.so.1");
  const int status = reinterpret_cast<int (*)(Arguments...)>(symbol)(arguments...);
  if (status != 0) fail(ACL_ERROR_RT_INTERNAL_ERROR, name, " gave CUDA status ", status);
}

}  // namespace

std::string card_name(int index) {
  int card = 0;
  std::array<char, 256> name{};
  call_driver("cuInit", 0U);
  call_driver("cuDeviceGet", &card, index);
  call_driver("cuDeviceGetName", name.data(), static_cast<int>(name.size()), card);
  return name.data();
}

device::MemoryInfo card_memory() {
  device::MemoryInfo info{};
  call_driver("cuMemGetInfo_v2", &info.free, &info.total);
  return info;
}

}  // namespace aclnn::pytorch
