#include "api/executor.h"

#include <algorithm>

#include "api/overlap.h"
#include "api/registry.h"
#include "api/runtime.h"

namespace aclnn {
namespace {

constexpr uint64_t kCopyAlignment = 64;

Registry<> executors("executor; phase 2 frees one that is not repeatable", ACLNN_ERR_PARAM_INVALID);

void require_executor(const aclOpExecutor* executor) {
  require_pointer(executor, "executor", ACLNN_ERR_INNER_NULLPTR);
  executors.get(executor, "executor");
}

// An input takes no workspace, unless the output would overwrite it.
uint64_t copy_size(const Plan& plan, const Operand& input) {
  if (!output_clobbers(plan, input)) return 0;
  return (span_bytes(plan, input) + kCopyAlignment - 1) / kCopyAlignment * kCopyAlignment;
}

// This points the plan at its tensors' present memory, and returns the workspace that this needs.
uint64_t bind(const Job& job, Plan& plan) {
  if (plan.elements == 0) return 0;
  plan.out.data = require_data(job.out);
  uint64_t workspace_size = 0;
  for (int i = 0; i < plan.input_count; ++i) {
    plan.inputs[i].data = require_data(job.inputs[i]);
    workspace_size += copy_size(plan, plan.inputs[i]);
  }
  return workspace_size;
}

bool is_still_bound(const Job& job) {
  for (int i = 0; i < job.plan.input_count; ++i) {
    if (require_data(job.inputs[i]) != job.plan.inputs[i].data) return false;
  }
  return require_data(job.out) == job.plan.out.data;
}

void launch_on_copies(Plan& plan, void* workspace, device::Stream* stream) {
  if (reinterpret_cast<uintptr_t>(workspace) % alignof(Complex<double>) != 0) {
    refuse("workspace is not aligned to ", alignof(Complex<double>), " bytes");
  }
  auto* next = static_cast<std::byte*>(workspace);
  for (Operand& input : std::span(plan.inputs).first(plan.input_count)) {
    const uint64_t size = copy_size(plan, input);
    if (size == 0) continue;
    device::copy_async(next, input.data, span_bytes(plan, input), ACL_MEMCPY_DEVICE_TO_DEVICE,
                       stream);
    input.data = next;
    next += size;
  }
  device::launch(plan, stream);
}

// Rebinding can create an overlap for which phase 1 asked no workspace.
void launch_with_own_workspace(Plan& plan, uint64_t size, device::Stream* stream) {
  const auto release = [](void* pointer) { device::release(pointer, device::Memory::kDevice); };
  const std::unique_ptr<void, decltype(release)> workspace(
      device::allocate(size, device::Memory::kDevice));
  if (!workspace) fail(ACLNN_ERR_RUNTIME_ERROR, "no memory to copy an overlapping input");
  launch_on_copies(plan, workspace.get(), stream);
  device::synchronize(stream);
}

void run(const aclOpExecutor& executor, void* workspace, uint64_t workspace_size,
         device::Stream* stream) {
  if (workspace_size < executor.workspace_size) {
    refuse("workspaceSize is ", workspace_size, ", but phase 1 asked for ",
           executor.workspace_size);
  }
  if (executor.custom_job) {
    executor.custom_job->run(stream);
    return;
  }
  if (executor.job.plan.elements == 0) return;
  if (executor.workspace_size == 0 && is_still_bound(executor.job)) {
    device::launch(executor.job.plan, stream);
    return;
  }
  Plan plan = executor.job.plan;
  const uint64_t needed = bind(executor.job, plan);
  if (needed == 0) {
    device::launch(plan, stream);
  } else if (needed <= workspace_size) {
    launch_on_copies(plan, workspace, stream);
  } else {
    launch_with_own_workspace(plan, needed, stream);
  }
}

bool has_tensor(const aclOpExecutor& executor, const aclTensor* tensor) {
  if (executor.custom_job) return executor.custom_job->has_tensor(tensor);
  const auto is_tensor = [&](TensorArgument argument) { return argument.value == tensor; };
  return is_tensor(executor.job.out) || std::ranges::any_of(executor.job.inputs, is_tensor);
}

aclnnStatus rebind(const char* entry_point, aclOpExecutor* executor, aclTensor* tensor,
                   void* address) {
  return aclnn_call(entry_point, [&] {
    require_pointer(tensor, "tensor", ACLNN_ERR_INNER_NULLPTR);
    require_executor(executor);
    if (!has_tensor(*executor, tensor)) refuse("tensor is not one of this executor's");
    tensor->data = address;
  });
}

}  // namespace

void publish(std::unique_ptr<aclOpExecutor> created, uint64_t* workspace_size,
             aclOpExecutor** executor) {
  created->workspace_size = bind(created->job, created->job.plan);
  device::require_supported(created->job.plan);
  executors.add(created.get());
  *workspace_size = created->workspace_size;
  *executor = created.release();
}

void publish(std::unique_ptr<const CustomJob> job, std::string_view name, uint64_t* workspace_size,
             aclOpExecutor** executor) {
  auto created = std::make_unique<aclOpExecutor>();
  created->name = name;
  created->custom_job = std::move(job);
  executors.add(created.get());
  *workspace_size = 0;
  *executor = created.release();
}

aclnnStatus phase_2(const char* entry_point, std::string_view name, void* workspace,
                    uint64_t workspace_size, aclOpExecutor* executor, aclrtStream stream) {
  return aclnn_call(entry_point, [&] {
    require_pointer(executor, "executor", ACLNN_ERR_PARAM_NULLPTR);
    const bool workspace_missing = workspace_size > 0 && workspace == nullptr;
    const bool spent = executors.remove_if(
        executor, "executor", [&] { return workspace_missing || !executor->repeatable; });
    const std::unique_ptr<aclOpExecutor> owner(spent ? executor : nullptr);
    if (workspace_missing) fail(ACLNN_ERR_PARAM_NULLPTR, "workspace is null");
    if (executor->name != name) refuse("executor was made for another operator, ", executor->name);
    run(*executor, workspace, workspace_size, require_stream(stream));
  });
}

}  // namespace aclnn

using namespace aclnn;

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return aclnn_call(__func__, [&] {
    require_executor(executor);
    executor->repeatable = true;
  });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return aclnn_call(__func__, [&] {
    require_pointer(executor, "executor", ACLNN_ERR_INNER_NULLPTR);
    executors.remove(executor, "executor");
    delete executor;
  });
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t /*index*/, aclTensor* tensor,
                                  void* addr) {
  return rebind(__func__, executor, tensor, addr);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t /*index*/, aclTensor* tensor,
                                   void* addr) {
  return rebind(__func__, executor, tensor, addr);
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t /*index*/, aclTensor* tensor,
                             void* addr) {
  return rebind(__func__, executor, tensor, addr);
}
