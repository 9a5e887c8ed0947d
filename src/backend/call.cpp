#include "backend/call.h"

#include <aclnn/opdev/op_errno.h>

#include <chrono>
#include <utility>

#include "tensor/element.h"

namespace opgauge {
namespace {

constexpr size_t kMaxArguments = 6;

// Moves the words into the parameter pack one at a time, then calls with the matching signature.
template <class... Passed>
aclnnStatus invoke(void* function, std::span<const CallArguments::Word> rest, uint64_t* size,
                   aclOpExecutor** executor, Passed... passed) {
  if (rest.empty()) {
    using PhaseOne = aclnnStatus (*)(Passed..., uint64_t*, aclOpExecutor**);
    return reinterpret_cast<PhaseOne>(function)(passed..., size, executor);
  }
  if constexpr (sizeof...(Passed) < kMaxArguments) {
    if (const auto* integer = std::get_if<int64_t>(&rest.front())) {
      return invoke(function, rest.subspan(1), size, executor, passed..., *integer);
    }
    return invoke(function, rest.subspan(1), size, executor, passed..., std::get<double>(rest[0]));
  }
  throw std::logic_error("an operator has more arguments than kMaxArguments");
}

// CANN reports a missing kernel, or a step of phase 1 that it cannot do, as an inner error.
bool means_unsupported(aclnnStatus status) {
  return status == ACLNN_ERR_PARAM_INVALID || status / 1000 == ACLNN_ERR_INNER / 1000 ||
         status == ACL_ERROR_API_NOT_SUPPORT || status == ACL_ERROR_FEATURE_UNSUPPORTED ||
         status == ACL_ERROR_RT_FEATURE_NOT_SUPPORT;
}

aclDataType acl_type(DType dtype) { return static_cast<aclDataType>(acl_code_of(dtype)); }

}  // namespace

CallArguments::CallArguments(const Api& api, const std::vector<RawArgument>& arguments,
                             const std::vector<void*>& addresses) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    const RawArgument& raw = arguments[i];
    if (raw.is_null) {
      words_.emplace_back(int64_t{0});
    } else if (raw.argument->is_tensor()) {
      words_.push_back(make_tensor(api, raw, raw.has_null_data ? nullptr : addresses[i]));
    } else if (raw.argument->role == Role::kScalar) {
      words_.push_back(make_scalar(api, raw));
    } else if (raw.argument->role == Role::kCount) {
      words_.emplace_back(static_cast<int64_t>(raw.value));
    } else {
      words_.emplace_back(static_cast<double>(raw.value));
    }
  }
}

CallArguments::Word CallArguments::make_tensor(const Api& api, const RawArgument& raw,
                                               void* address) {
  const View& view = raw.view;
  aclTensor* tensor = api.aclCreateTensor(
      view.shape.data(), view.shape.size(), acl_type(raw.dtype), view.strides.data(), view.offset,
      raw.has_private_format ? ACL_FORMAT_FRACTAL_NZ : ACL_FORMAT_ND, raw.storage.data(),
      raw.storage.size(), address);
  if (tensor == nullptr) throw Refusal("aclCreateTensor refused " + raw.argument->name);
  tensors_.emplace_back(tensor, api.aclDestroyTensor);
  return reinterpret_cast<int64_t>(tensor);
}

CallArguments::Word CallArguments::make_scalar(const Api& api, const RawArgument& raw) {
  std::array<uint64_t, 2> parts = {encode(part_of(raw.dtype), raw.value), 0};
  aclScalar* scalar = api.aclCreateScalar(parts.data(), acl_type(raw.dtype));
  if (scalar == nullptr) throw Refusal("aclCreateScalar refused " + raw.argument->name);
  scalars_.emplace_back(scalar, api.aclDestroyScalar);
  return reinterpret_cast<int64_t>(scalar);
}

aclnnStatus CallArguments::pass_to(void* function, uint64_t* workspace_size,
                                   aclOpExecutor** executor) const {
  return invoke(function, words_, workspace_size, executor);
}

Call::Call(const Device& device, EntryPoint entry, const Case& test,
           const std::vector<void*>& addresses)
    : device_(device),
      entry_(std::move(entry)),
      symbol_(test.op->symbol),
      arguments_(device.api(), raw_arguments(test), addresses) {
  require_success(arguments_.pass_to(entry_.prepare, &workspace_size_, &executor_),
                  "GetWorkspaceSize");
  // CANN grants this only straight after phase 1.
  const Api& api = device.api();
  if (api.aclSetAclOpExecutorRepeatable == nullptr || api.aclDestroyAclOpExecutor == nullptr)
    return;
  const aclnnStatus status = api.aclSetAclOpExecutorRepeatable(executor_);
  repeatable_ = status == ACL_SUCCESS;
  if (!repeatable_) device.take_message();
}

Call::~Call() {
  const Api& api = device_.api();
  api.aclrtSynchronizeStream(device_.stream());
  if (executor_ != nullptr && api.aclDestroyAclOpExecutor != nullptr) {
    api.aclDestroyAclOpExecutor(executor_);
  }
}

void Call::arm() {
  if (executor_ != nullptr) return;
  uint64_t size = 0;
  require_success(arguments_.pass_to(entry_.prepare, &size, &executor_), "GetWorkspaceSize");
  if (size > workspace_size_) throw Refusal(symbol_ + " wants more workspace for the same call");
}

void Call::launch(void* workspace) {
  arm();
  aclOpExecutor* executor = std::exchange(executor_, nullptr);
  require_success(entry_.launch(workspace, workspace_size_, executor, device_.stream()), "");
  // After a failure it may have been freed, repeatable or not.
  if (repeatable_) executor_ = executor;
  has_run_ = true;
}

bool Call::stop_repeating() {
  if (!repeatable_) return false;
  device_.synchronize();
  device_.api().aclDestroyAclOpExecutor(std::exchange(executor_, nullptr));
  repeatable_ = false;
  return true;
}

double Call::time_phase_one_us(void* workspace) const {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  const auto start = std::chrono::steady_clock::now();
  const aclnnStatus status = arguments_.pass_to(entry_.prepare, &size, &executor);
  const auto stop = std::chrono::steady_clock::now();
  require_success(status, "GetWorkspaceSize");
  // A library that would not repeat an executor may only know how to free it by running it.
  if (repeatable_) {
    device_.api().aclDestroyAclOpExecutor(executor);
  } else {
    require_success(entry_.launch(workspace, workspace_size_, executor, device_.stream()), "");
  }
  return std::chrono::duration<double, std::micro>(stop - start).count();
}

void Call::require_success(aclnnStatus status, std::string_view suffix) const {
  if (status != ACL_SUCCESS) {
    throw Refusal(device_.describe_failure(symbol_ + std::string(suffix), status),
                  !has_run_ && means_unsupported(status));
  }
}

}  // namespace opgauge
