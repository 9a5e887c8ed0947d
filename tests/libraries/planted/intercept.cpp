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
    for (const auto group :
         {value_faults, memory_faults, process_faults, state_faults, stream_faults, leak_faults,
          timing_faults, refusal_faults, coverage_faults, honest_variants}) {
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

// The runtime call of this name, unless the behaviour answers for it.
template <class Function, class... Arguments>
int runtime_call(Function* ours, const char* name, Arguments... arguments) {
  const std::optional<int> answer = behaviour().runtime ? behaviour().runtime(name) : std::nullopt;
  return answer ? *answer : real(ours, name)(arguments...);
}

// A floating scalar in another floating type, for as long as this lives. Any other stays as it is.
class Converted {
 public:
  Converted(const aclScalar* scalar, aclDataType dtype) : scalar_(scalar) {
    if (scalar == nullptr || !is_floating(scalars.at(scalar).dtype) || !is_floating(dtype)) return;
    aclnn::visit_dtype(dtype, [&]<class T>(T) {
      T value = cast<T>(scalars.at(scalar).value);
      copy_.reset(aclCreateScalar(&value, dtype));
    });
  }
  const aclScalar* get() const { return copy_ ? copy_.get() : scalar_; }

 private:
  const aclScalar* scalar_;
  std::unique_ptr<aclScalar, decltype(&aclDestroyScalar)> copy_{nullptr, aclDestroyScalar};
};

// The CPU library insists on a weight of the tensors' type.
aclnnStatus lerps_with_any_weight(const aclTensor* self, const aclTensor* end,
                                  const aclScalar* weight, const aclTensor* out, uint64_t* size,
                                  aclOpExecutor** executor) {
  const Converted converted(weight, self == nullptr ? ACL_BOOL : Tensor(self).dtype);
  return real(aclnnLerpsGetWorkspaceSize, "aclnnLerpsGetWorkspaceSize")(self, end, converted.get(),
                                                                        out, size, executor);
}

// It also refuses ends in fp64.
aclnnStatus logspace_with_any_ends(const aclScalar* start, const aclScalar* end, int64_t steps,
                                   double base, const aclTensor* out, uint64_t* size,
                                   aclOpExecutor** executor) {
  return real(aclnnLogSpaceGetWorkspaceSize, "aclnnLogSpaceGetWorkspaceSize")(
      Converted(start, ACL_FLOAT).get(), Converted(end, ACL_FLOAT).get(), steps, base, out, size,
      executor);
}

template <class Function>
Function* phase_one(Function* ours, const char* name) {
  if constexpr (std::is_same_v<Function, decltype(lerps_with_any_weight)>) {
    if (behaviour().takes_any_precision) return lerps_with_any_weight;
  } else if constexpr (std::is_same_v<Function, decltype(logspace_with_any_ends)>) {
    if (behaviour().takes_any_precision) return logspace_with_any_ends;
  }
  return real(ours, name);
}

void capture(Call& call, const aclTensor* tensor) { call.tensors.emplace_back(tensor); }
void capture(Call& call, const aclScalar* scalar) { call.scalars.push_back(scalars.at(scalar)); }
void capture(Call& call, double base) { call.base = base; }
void capture(Call& /*call*/, int64_t /*steps*/) {}

template <class Function, class... Arguments>
aclnnStatus prepare(std::string_view symbol, Function* real_prepare, uint64_t* size,
                    aclOpExecutor** executor, Arguments... arguments) {
  const uint64_t size_before = size != nullptr ? *size : 0;
  aclOpExecutor* const executor_before = executor != nullptr ? *executor : nullptr;
  const aclnnStatus status = real_prepare(arguments..., size, executor);
  const bool in_place = symbol.starts_with("aclnnInplace");
  Call call{std::string(symbol.substr(in_place ? 12 : 5)), in_place};
  const bool is_valid = status == 0 && size != nullptr && executor != nullptr;
  if (is_valid) {
    (capture(call, arguments), ...);
    calls_by_executor.insert_or_assign(*executor, call);
  }
  Answer answer{status == 0 ? &call : nullptr, status, size, executor};
  const Behaviour& chosen = behaviour();
  if (chosen.prepare && (chosen.op.empty() || chosen.op == call.op)) chosen.prepare(answer);
  // A behaviour's refusal writes nothing, as the library's own do.
  if (is_valid && answer.status != 0) {
    *size = size_before;
    *executor = executor_before;
  }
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
  // A fault may put the work off, so nothing that it uses lives on this stack.
  static aclnnStatus status;
  status = 0;
  Call call = found->second;
  for (Tensor& tensor : call.tensors) tensor.read_address();
  call.workspace = static_cast<std::byte*>(workspace);
  call.stream = stream;
  call.status = &status;
  call.run = [=] { status = real_launch(workspace, size, executor, stream); };
  ++call.memo->launches;
  chosen.launch(call);
  return status;
}

}  // namespace

aclError device_status = ACL_SUCCESS;
bool allocator_is_dead = false;

Real value_in(const aclScalar* handle) { return scalars.at(handle).value; }

int64_t planted_after() { return std::stoll(std::getenv("PLANTED_AFTER")); }

}  // namespace planted

using planted::real;
using planted::runtime_call;

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  aclScalar* scalar = real(aclCreateScalar, "aclCreateScalar")(value, dataType);
  planted::scalars[scalar] = {dataType, planted::load(dataType, value).real(), scalar};
  return scalar;
}

aclnnStatus aclDestroyScalar(const aclScalar* scalar) {
  planted::scalars[scalar].value = 0;
  return real(aclDestroyScalar, "aclDestroyScalar")(scalar);
}

#define INTERCEPT_REBINDING(name)                                                          \
  aclnnStatus name(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) { \
    return runtime_call(name, #name, executor, index, tensor, addr);                       \
  }
INTERCEPT_REBINDING(aclSetInputTensorAddr)
INTERCEPT_REBINDING(aclSetOutputTensorAddr)
INTERCEPT_REBINDING(aclSetTensorAddr)

aclError aclFinalize() { return runtime_call(aclFinalize, __func__); }
aclError aclrtFree(void* devPtr) { return runtime_call(aclrtFree, __func__, devPtr); }

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  const auto copy = [=] {
    return real(aclrtMemcpyAsync, "aclrtMemcpyAsync")(dst, destMax, src, count, kind, stream);
  };
  if (!planted::behaviour().enqueue_copy) return copy();
  planted::behaviour().enqueue_copy(copy);
  return ACL_SUCCESS;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return runtime_call(aclrtRecordEvent, __func__, event, stream);
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  const aclError status = real(aclrtEventElapsedTime, __func__)(ms, startEvent, endEvent);
  if (planted::behaviour().elapsed_ms) *ms = planted::behaviour().elapsed_ms(*ms);
  return status;
}

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total) {
  if (!planted::behaviour().free_bytes) return real(aclrtGetMemInfo, __func__)(attr, free, total);
  *free = planted::behaviour().free_bytes();
  *total = planted::kDeviceBytes;
  return ACL_SUCCESS;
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
  return runtime_call(aclrtSynchronizeStream, __func__, stream);
}

const char* aclrtGetSocName() {
  const char* name = std::getenv("PLANTED_SOC");
  return name != nullptr ? name : real(aclrtGetSocName, "aclrtGetSocName")();
}

#define INTERCEPT(name, parameters, arguments)                                                    \
  aclnnStatus name##GetWorkspaceSize(UNPACK parameters, uint64_t* workspaceSize,                  \
                                     aclOpExecutor** executor) {                                  \
    return planted::prepare(#name,                                                                \
                            planted::phase_one(name##GetWorkspaceSize, #name "GetWorkspaceSize"), \
                            workspaceSize, executor, UNPACK arguments);                           \
  }                                                                                               \
  aclnnStatus name(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,              \
                   aclrtStream stream) {                                                          \
    return planted::launch(real(name, #name), workspace, workspaceSize, executor, stream);        \
  }
ALL_ENTRY_POINTS(INTERCEPT)
