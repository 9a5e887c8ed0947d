// Every operator's entry points run the two phases through these functions.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "aclnn/acl_meta.h"
#include "api/device.h"
#include "api/job.h"

namespace aclnn {

// A library derives from this for an operator of its own, which no Plan describes. Such a job asks
// for no workspace.
class CustomJob {
 public:
  virtual ~CustomJob() = default;

  virtual bool has_tensor(const aclTensor* tensor) const = 0;
  // This must read the tensors' addresses anew, because they may change between runs.
  virtual void run(device::Stream* stream) const = 0;
};

}  // namespace aclnn

struct aclOpExecutor {
  aclnn::Job job;
  std::string_view name;  // An operator and its in-place form have the same name.
  uint64_t workspace_size = 0;
  bool repeatable = false;
  std::unique_ptr<const aclnn::CustomJob> custom_job{};  // If there is one, `job` is empty.
};

namespace aclnn {

// This sizes the workspace and gives the executor to the caller.
void publish(std::unique_ptr<aclOpExecutor> created, uint64_t* workspace_size,
             aclOpExecutor** executor);

void publish(std::unique_ptr<const CustomJob> job, std::string_view name, uint64_t* workspace_size,
             aclOpExecutor** executor);

// `plan` checks the operator's own arguments and returns its Job.
aclnnStatus phase_1(const char* entry_point, std::string_view name, uint64_t* workspace_size,
                    aclOpExecutor** executor, auto plan) {
  return aclnn_call(entry_point, [&] {
    require_pointer(workspace_size, "workspaceSize", ACLNN_ERR_PARAM_NULLPTR);
    require_pointer(executor, "executor", ACLNN_ERR_PARAM_NULLPTR);
    // NOLINTNEXTLINE(modernize-make-unique): it would copy the job, which is large.
    publish(std::unique_ptr<aclOpExecutor>(new aclOpExecutor{plan(), name}), workspace_size,
            executor);
  });
}

aclnnStatus phase_2(const char* entry_point, std::string_view name, void* workspace,
                    uint64_t workspace_size, aclOpExecutor* executor, aclrtStream stream);

}  // namespace aclnn

#define ACLNN_DEFINE_PHASE_2(function, name)                                             \
  aclnnStatus function(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, \
                       aclrtStream stream) {                                             \
    return aclnn::phase_2(#function, name, workspace, workspaceSize, executor, stream);  \
  }
