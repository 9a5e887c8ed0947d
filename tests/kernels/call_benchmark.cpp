// What both phases of a call on 8 fp32 elements cost together, through a library's C interface.
//
//   call_benchmark LIBRARY.so [Google Benchmark's flags]
#include <acl/acl.h>
#include <aclnnop/aclnn_le_scalar.h>
#include <aclnnop/aclnn_lerp_scalar.h>
#include <aclnnop/aclnn_lerp_tensor.h>
#include <aclnnop/aclnn_linspace.h>
#include <aclnnop/aclnn_logspace.h>
#include <aclnnop/aclnn_lt_tensor.h>
#include <aclnnop/aclnn_sinc.h>
#include <benchmark/benchmark.h>
#include <dlfcn.h>

#include <array>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <thread>

namespace {

constexpr int64_t kElements = 8;
using Values = std::array<float, kElements>;

void* library = nullptr;

void* find(const char* name) {
  void* symbol = dlsym(library, name);
  if (symbol == nullptr) throw std::runtime_error(dlerror());
  return symbol;
}

#define FIND(function) reinterpret_cast<decltype(&(function))>(find(#function))

void check(int status) {
  if (status == 0) return;
  const char* message = FIND(aclGetRecentErrMsg)();
  throw std::runtime_error(message == nullptr ? "the library gave no reason" : message);
}

std::shared_ptr<aclTensor> tensor(aclDataType dtype, const Values& values = {}) {
  void* data = nullptr;
  check(FIND(aclrtMalloc)(&data, sizeof(values), ACL_MEM_MALLOC_HUGE_FIRST));
  const std::shared_ptr<void> memory(data, FIND(aclrtFree));
  check(FIND(aclrtMemcpy)(data, sizeof(values), values.data(), sizeof(values),
                          ACL_MEMCPY_HOST_TO_DEVICE));
  const int64_t stride = 1;
  return {
      FIND(aclCreateTensor)(&kElements, 1, dtype, &stride, 0, ACL_FORMAT_ND, &kElements, 1, data),
      [memory](aclTensor* handle) { FIND(aclDestroyTensor)(handle); }};
}

std::shared_ptr<aclScalar> scalar(float value) {
  return {FIND(aclCreateScalar)(&value, ACL_FLOAT), FIND(aclDestroyScalar)};
}

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): Google Benchmark owns what it registers.
void add(const char* name, aclrtStream stream, auto phase_1, auto phase_2, auto... arguments) {
  benchmark::RegisterBenchmark(name, [=](benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) {
      uint64_t workspace_size = 0;
      aclOpExecutor* executor = nullptr;
      check(phase_1(arguments..., &workspace_size, &executor));
      check(phase_2(nullptr, workspace_size, executor, stream));
    }
    check(FIND(aclrtSynchronizeStream)(stream));
  })->UseRealTime();
}

#define PHASES(name) FIND(aclnn##name##GetWorkspaceSize), FIND(aclnn##name)

void run() {
  aclrtStream stream = nullptr;
  check(FIND(aclrtCreateStream)(&stream));
  const std::shared_ptr<void> stream_owner(stream, FIND(aclrtDestroyStream));
  const auto self = tensor(ACL_FLOAT, {-3.5F, -2.25F, -1, 0, 0.1F, 1.5F, 2.75F, 4});
  const auto other = tensor(ACL_FLOAT, {0.9F, 0.8F, 0.7F, 0.6F, 0.4F, 0.3F, 0.2F, 0.1F});
  const auto out = tensor(ACL_FLOAT);
  const auto flags = tensor(ACL_BOOL);
  const auto weight = scalar(0.3F);
  const auto start = scalar(-3);
  const auto end = scalar(4);

  add("lerps", stream, PHASES(Lerps), self.get(), other.get(), weight.get(), out.get());
  add("le_scalar", stream, PHASES(LeScalar), self.get(), weight.get(), flags.get());
  add("lt_tensor", stream, PHASES(LtTensor), self.get(), other.get(), flags.get());
  add("sinc", stream, PHASES(Sinc), self.get(), out.get());
  add("logspace", stream, PHASES(LogSpace), start.get(), end.get(), kElements, 10.0, out.get());
  add("lerp", stream, PHASES(Lerp), self.get(), other.get(), other.get(), out.get());
  add("linspace", stream, PHASES(Linspace), start.get(), end.get(), kElements, out.get());
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) throw std::runtime_error("give one library, and any of Google Benchmark's flags");
  library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(dlerror());
  check(FIND(aclInit)(nullptr));
  check(FIND(aclrtSetDevice)(0));
  // Locks cost more once a process has had a second thread, as any real one has.
  std::thread([] {}).join();
  run();
  check(FIND(aclFinalize)());
} catch (const std::exception& error) {
  std::cerr << "call_benchmark: " << error.what() << '\n';
  return 1;
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
