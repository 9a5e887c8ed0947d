// This runs one operator through both phases: sinc of 0, 0.5, 1 and 1.5.
#include <acl/acl.h>
#include <aclnnop/aclnn_sinc.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>

namespace {

void check(int status) {
  if (status == ACL_SUCCESS) return;
  const char* message = aclGetRecentErrMsg();
  std::fprintf(stderr, "error %d: %s\n", status, message != nullptr ? message : "no message");
  std::exit(EXIT_FAILURE);
}

using Memory = std::unique_ptr<void, decltype(&aclrtFree)>;
using Tensor = std::unique_ptr<aclTensor, decltype(&aclDestroyTensor)>;

Memory allocate(size_t bytes) {
  void* pointer = nullptr;
  if (bytes > 0) check(aclrtMalloc(&pointer, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  return {pointer, aclrtFree};
}

Tensor make_vector(int64_t length, const Memory& memory) {
  return {
      aclCreateTensor(&length, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &length, 1, memory.get()),
      aclDestroyTensor};
}

void print_sinc(aclrtStream stream) {
  const std::array<float, 4> inputs = {0, 0.5, 1, 1.5};
  std::array<float, 4> results{};
  constexpr size_t kBytes = sizeof(inputs);

  const Memory self_memory = allocate(kBytes);
  const Memory out_memory = allocate(kBytes);
  check(aclrtMemcpy(self_memory.get(), kBytes, inputs.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE));
  const Tensor self = make_vector(inputs.size(), self_memory);
  const Tensor out = make_vector(results.size(), out_memory);

  // Phase 1 checks the arguments and plans the work. Phase 2 queues it and frees the executor.
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  check(aclnnSincGetWorkspaceSize(self.get(), out.get(), &workspace_size, &executor));
  const Memory workspace = allocate(workspace_size);
  check(aclnnSinc(workspace.get(), workspace_size, executor, stream));
  check(aclrtSynchronizeStream(stream));

  check(aclrtMemcpy(results.data(), kBytes, out_memory.get(), kBytes, ACL_MEMCPY_DEVICE_TO_HOST));
  for (size_t i = 0; i < inputs.size(); ++i)
    std::printf("sinc(%g) = %.5f\n", inputs[i], results[i]);
}

}  // namespace

int main() {
  check(aclInit(nullptr));
  check(aclrtSetDevice(0));
  aclrtStream stream = nullptr;
  check(aclrtCreateStream(&stream));

  print_sinc(stream);

  check(aclrtDestroyStream(stream));
  check(aclrtResetDevice(0));
  check(aclFinalize());
}
