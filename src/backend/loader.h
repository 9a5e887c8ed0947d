#pragma once

#include <acl/acl.h>
#include <aclnn/aclnn_base.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/backend.h"

// Only later releases of CANN have these calls, and our headers lack them. A UUID has 16 bytes.
extern "C" {
aclError aclrtGetDeviceInfo(uint32_t device, int32_t attribute, int64_t* value);
aclError aclrtDeviceGetUuid(int32_t device, void* uuid);
aclError aclrtDeviceGetPCIBusId(int32_t device, char* text, int32_t length);
aclError aclsysGetVersionStr(char* package, char* text);
}

// A backend must have the required calls. The optional calls are used when it has them.
// clang-format off
#define OPGAUGE_REQUIRED_CALLS(X) \
  X(aclInit) X(aclrtSetDevice) X(aclrtCreateStream) X(aclrtSynchronizeStream) X(aclrtMalloc) \
  X(aclrtFree) X(aclrtMemcpy) X(aclrtMemcpyAsync) X(aclrtCreateEvent) X(aclrtDestroyEvent) \
  X(aclrtRecordEvent) X(aclrtEventElapsedTime) X(aclCreateTensor) X(aclDestroyTensor) \
  X(aclCreateScalar) X(aclDestroyScalar)
#define OPGAUGE_OPTIONAL_CALLS(X) \
  X(aclFinalize) X(aclrtResetDevice) X(aclrtDestroyStream) X(aclrtGetDeviceCount) \
  X(aclrtGetSocName) X(aclrtGetMemInfo) X(aclrtGetDeviceSatMode) X(aclrtQueryEventStatus) \
  X(aclrtMemset) X(aclGetRecentErrMsg) X(aclSetAclOpExecutorRepeatable) X(aclDestroyAclOpExecutor) \
  X(aclSetInputTensorAddr) X(aclSetOutputTensorAddr) X(aclSetTensorAddr) X(aclnnInit) \
  X(aclnnFinalize) X(aclrtGetDeviceInfo) X(aclCreateIntArray) X(aclDestroyIntArray) \
  X(aclCreateBoolArray) X(aclDestroyBoolArray) X(aclCreateTensorList) X(aclDestroyTensorList) \
  X(aclrtMallocHost) X(aclrtFreeHost) X(aclrtDeviceGetUuid) X(aclrtDeviceGetPCIBusId) \
  X(aclsysGetVersionStr) X(aclCreateFloatArray) X(aclDestroyFloatArray) X(aclCreateScalarList) \
  X(aclDestroyScalarList)
// clang-format on

namespace opgauge {

struct Api {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name to declare.
#define OPGAUGE_DECLARE(name) decltype(&::name) name = nullptr;
  OPGAUGE_REQUIRED_CALLS(OPGAUGE_DECLARE)
  OPGAUGE_OPTIONAL_CALLS(OPGAUGE_DECLARE)
#undef OPGAUGE_DECLARE
};

struct EntryPoint {
  void* prepare;  // The type of phase 1 depends on the operator.
  aclnnStatus (*launch)(void* workspace, uint64_t size, aclOpExecutor* executor,
                        aclrtStream stream);
  // The file is the listed library if either phase is its own code, or else the file of phase 2.
  std::string file;
};

// The loader keeps a backend's libraries until the process ends, since few survive being unloaded.
class Loader {
 public:
  // This throws UnusableError for a file that does not load, or a required call that is missing. A
  // custom package that the user did not name only gets a warning.
  explicit Loader(const BackendFiles& files);

  const Api& api() const { return api_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

  // Both phases come through the same library: the first that has its own code for either, or else
  // the first that links to them.
  std::optional<EntryPoint> find_entry_point(const std::string& symbol) const;

  // The list includes dependencies.
  std::vector<std::string> loaded_files() const;

 private:
  struct Library {
    void* handle;
    std::filesystem::path file;
    bool is_package = false;

    bool owns(const std::filesystem::path& other) const;
  };

  void* find_call(const char* name) const;

  std::vector<std::string> files_before_;
  std::vector<Library> runtime_;
  std::vector<Library> operators_;
  std::vector<std::string> warnings_;
  Api api_;
};

}  // namespace opgauge
