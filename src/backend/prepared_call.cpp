#include "backend/prepared_call.h"

#include <utility>

#include "base/worker_state.h"

namespace opgauge {
namespace {

bool may_mean_unsupported(aclnnStatus status) {
  return (is_inner_error(status) && !is_broken_install(status)) ||
         status == ACLNN_ERR_PARAM_INVALID || status == ACL_ERROR_API_NOT_SUPPORT ||
         status == ACL_ERROR_FEATURE_UNSUPPORTED || status == ACL_ERROR_RT_FEATURE_NOT_SUPPORT;
}

// Callers pass an alias in both ways: as the input's own aclTensor, and as a second one.
std::vector<RawArgument> arguments_for(const Case& test_case, PreparedCall::Executor kind) {
  std::vector<RawArgument> arguments = raw_arguments(test_case);
  for (size_t i = 0; kind == PreparedCall::Executor::kSingleUse && i < arguments.size(); ++i) {
    // A list destroys its members, so none of them can be passed twice.
    if (arguments[i].argument->list.empty())
      arguments[i].same_object_as = test_case.operands[i].alias;
  }
  return arguments;
}

}  // namespace

PreparedCall::PreparedCall(const Backend& backend, const Case& test_case,
                           const std::vector<void*>& addresses, Executor kind)
    : device_(backend.device()),
      entry_(backend.entry_point(*test_case.op)),
      symbol_(test_case.op->symbol),
      arguments_(device_.api(), arguments_for(test_case, kind), addresses) {
  workspace_size_ = prepare();
  const Api& api = device_.api();
  if (kind == Executor::kSingleUse || api.aclSetAclOpExecutorRepeatable == nullptr ||
      api.aclDestroyAclOpExecutor == nullptr) {
    return;
  }
  // CANN grants this only straight after phase 1.
  repeatable_ = api.aclSetAclOpExecutorRepeatable(executor_) == ACL_SUCCESS;
  if (!repeatable_) device_.take_message();
}

PreparedCall::~PreparedCall() {
  const Api& api = device_.api();
  api.aclrtSynchronizeStream(device_.stream());
  if (executor_ != nullptr && api.aclDestroyAclOpExecutor != nullptr) {
    api.aclDestroyAclOpExecutor(executor_);
  }
}

uint64_t PreparedCall::prepare() {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  const auto [status, microseconds] = arguments_.pass_to(entry_.prepare, &size, &executor);
  require_success(status, "GetWorkspaceSize");
  executor_ = executor;
  phase_one_us_ = microseconds;
  return size;
}

void PreparedCall::arm() {
  if (executor_ == nullptr && prepare() > workspace_size_) {
    throw Refusal(symbol_ + " wants more workspace for the same call");
  }
}

void PreparedCall::launch(void* workspace) {
  arm();
  aclOpExecutor* executor = std::exchange(executor_, nullptr);
  enter_phase(Phase::kTwo);
  const aclnnStatus status = entry_.launch(workspace, workspace_size_, executor, device_.stream());
  enter_phase(Phase::kAfterTwo);
  require_success(status, "");
  // After a failure the executor may have been freed, whether it is repeatable or not.
  if (repeatable_) executor_ = executor;
  has_run_ = true;
}

bool PreparedCall::rebind(const std::vector<void*>& addresses, Rebinding way) {
  const Api& api = device_.api();
  const auto set = [&](decltype(Api::aclSetTensorAddr) call, bool (Argument::*concerns)() const) {
    if (call == nullptr) return false;
    for (size_t i = 0, index = 0; i < addresses.size(); ++i) {
      if (!(arguments_.argument(i).*concerns)()) continue;
      if (call(executor_, index++, arguments_.tensor(i), addresses[i]) == ACL_SUCCESS) continue;
      device_.take_message();
      return false;
    }
    return true;
  };
  // Whether a tensor that is left out counts in the indexes is not documented, and the members of a
  // list have calls of their own.
  for (size_t i = 0; i < addresses.size(); ++i) {
    if (arguments_.argument(i).role == Role::kNone || arguments_.argument(i).starts_a_list())
      return false;
  }
  if (!repeatable_) return false;
  if (way == Rebinding::kTensors) return set(api.aclSetTensorAddr, &Argument::is_tensor);
  return set(api.aclSetInputTensorAddr, &Argument::is_read) &&
         set(api.aclSetOutputTensorAddr, &Argument::is_writable);
}

void PreparedCall::require_success(aclnnStatus status, std::string_view suffix) const {
  if (status == ACL_SUCCESS) return;
  throw Refusal(device_.describe_failure(symbol_ + std::string(suffix), status),
                !has_run_ && may_mean_unsupported(status), status);
}

}  // namespace opgauge
