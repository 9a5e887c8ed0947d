// The entry points. Everything else comes from the CPU library, which this one links to.
#include <acl/acl.h>
#include <dlfcn.h>

#include <cstdlib>
#include <string_view>

#include "libraries/entry_points.h"
#include "libraries/planted/behaviour.h"

namespace planted {
namespace {

std::map<const aclScalar*, Scalar> scalars;
std::map<aclOpExecutor*, Call> calls_by_executor;

const Behaviour& behaviour() {
  static const Behaviour chosen = [] {
    const char* name = std::getenv("PLANTED");
    if (name == nullptr || *name == '\0') return Behaviour{};
    Behaviours all;
    for (const auto group : {value_faults, memory_faults, process_faults, honest_variants}) {
      all.merge(group());
    }
    return all.at(name);
  }();
  return chosen;
}

template <class Function>
Function* real(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

void capture(Call& call, const aclTensor* tensor) { call.tensors.emplace_back(tensor); }
void capture(Call& call, const aclScalar* scalar) { call.scalars.push_back(scalars.at(scalar)); }
void capture(Call& call, double base) { call.base = base; }
void capture(Call& /*call*/, int64_t /*steps*/) {}

template <class... Arguments>
aclnnStatus prepare(std::string_view symbol, aclnnStatus status, uint64_t* size,
                    aclOpExecutor** executor, Arguments... arguments) {
  const bool in_place = symbol.starts_with("aclnnInplace");
  Call call{std::string(symbol.substr(in_place ? 12 : 5)), in_place};
  if (status == 0) {
    (capture(call, arguments), ...);
    calls_by_executor.insert_or_assign(*executor, call);
  }
  Answer answer{status == 0 ? &call : nullptr, status, size, executor};
  const Behaviour& chosen = behaviour();
  if (chosen.prepare && (chosen.op.empty() || chosen.op == call.op)) chosen.prepare(answer);
  return answer.status;
}

aclnnStatus launch(decltype(&aclnnSinc) real_launch, void* workspace, uint64_t size,
                   aclOpExecutor* executor, aclrtStream stream) {
  const Behaviour& chosen = behaviour();
  const auto found = calls_by_executor.find(executor);
  if (found == calls_by_executor.end() || !chosen.launch ||
      !(chosen.op.empty() || chosen.op == found->second.op)) {
    return real_launch(workspace, size, executor, stream);
  }
  aclnnStatus status = 0;
  Call call = found->second;
  call.workspace = static_cast<std::byte*>(workspace);
  call.run = [&] { status = real_launch(workspace, size, executor, stream); };
  chosen.launch(call);
  return status;
}

}  // namespace

aclError device_status = ACL_SUCCESS;
bool allocator_is_dead = false;

}  // namespace planted

using planted::real;

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  aclScalar* scalar = real(aclCreateScalar, "aclCreateScalar")(value, dataType);
  planted::scalars[scalar] = {dataType, planted::load(dataType, value).real()};
  return scalar;
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  planted::calls_by_executor.at(executor).repeatable = true;
  return real(aclSetAclOpExecutorRepeatable, "aclSetAclOpExecutorRepeatable")(executor);
}

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  if (planted::allocator_is_dead) return ACL_ERROR_RT_MEMORY_ALLOCATION;
  return real(aclrtMalloc, "aclrtMalloc")(devPtr, size, policy);
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  if (planted::device_status != ACL_SUCCESS) return planted::device_status;
  return real(aclrtSynchronizeStream, "aclrtSynchronizeStream")(stream);
}

const char* aclrtGetSocName() {
  const char* name = std::getenv("PLANTED_SOC");
  return name != nullptr ? name : real(aclrtGetSocName, "aclrtGetSocName")();
}

#define INTERCEPT(name, parameters, arguments)                                             \
  aclnnStatus name##GetWorkspaceSize(UNPACK parameters, uint64_t* workspaceSize,           \
                                     aclOpExecutor** executor) {                           \
    const aclnnStatus status = real(name##GetWorkspaceSize, #name "GetWorkspaceSize")(     \
        UNPACK arguments, workspaceSize, executor);                                        \
    return planted::prepare(#name, status, workspaceSize, executor, UNPACK arguments);     \
  }                                                                                        \
  aclnnStatus name(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,       \
                   aclrtStream stream) {                                                   \
    return planted::launch(real(name, #name), workspace, workspaceSize, executor, stream); \
  }
ALL_ENTRY_POINTS(INTERCEPT)
