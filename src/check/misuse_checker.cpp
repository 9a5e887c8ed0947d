#include <fmt/format.h>

#include <algorithm>

#include "backend/call.h"
#include "check/case_tensors.h"
#include "check/checker.h"
#include "ops/misuse.h"

namespace opgauge {
namespace {

struct Response {
  aclnnStatus status;
  bool wrote_results;
};

// A call that is wrongly accepted is never launched: its tensors do not describe their memory.
Response make_bad_call(const Device& device, const EntryPoint& entry, const Misuse& misuse,
                       const CaseTensors& tensors) {
  if (misuse.launches_null) return {entry.launch(nullptr, 0, nullptr, device.stream()), false};
  constexpr uint64_t kUntouched = 0x5A5A5A5A5A5A5A5A;
  uint64_t size = kUntouched;
  auto* const untouched = reinterpret_cast<aclOpExecutor*>(&size);
  aclOpExecutor* executor = untouched;
  const CallArguments arguments(device.api(), misuse.arguments, tensors.addresses());
  const aclnnStatus status = arguments
                                 .pass_to(entry.prepare, misuse.null_size ? nullptr : &size,
                                          misuse.null_executor ? nullptr : &executor)
                                 .status;
  const auto destroy = device.api().aclDestroyAclOpExecutor;
  if (status == ACL_SUCCESS && executor != untouched && destroy != nullptr) destroy(executor);
  return {status, size != kUntouched || executor != untouched};
}

Outcome judge_response(const Backend& backend, const Case& test, const Misuse& misuse,
                       const CaseTensors& tensors, const Response& response) {
  const Product contract = backend.info().contract;
  const auto [status, wrote_results] = response;
  const std::string message = backend.device().take_message();
  const std::string seen = fmt::format("returned {} where {} is documented", status, misuse.status);
  if (status != misuse.status && !is_tolerated(test, contract, status)) {
    const Objection excuse = exemption(test, contract);
    if (excuse && is_ascend(contract) && !is_broken_install(status)) {
      return {Verdict::kSkipped, *excuse + ": " + seen};
    }
    return {Verdict::kFail, "wrong status: " + seen};
  }
  if (status != ACL_SUCCESS && wrote_results) {
    return {Verdict::kFail, "failed call wrote: workspaceSize or executor was changed"};
  }
  for (const Operand& operand : test.operands) {
    if (!operand.argument->is_tensor()) continue;
    if (const auto change = tensors[operand].find_change()) {
      return {Verdict::kFail,
              fmt::format("failed call wrote: {} was written {}", operand.argument->name, *change)};
    }
  }
  if (contract == Product::kFull && message.empty()) {
    return {Verdict::kFail, "no message: aclGetRecentErrMsg does not say what was wrong"};
  }
  return {Verdict::kPass, status == misuse.status ? "" : seen};
}

// The good call that this is on a library that accepts it, if all that is wrong is one floating
// type for another in a scalar. The vendor's own tests give Lerps on fp16 an fp32 weight.
std::optional<Case> as_accepted(Case test, const Misuse& misuse) {
  const auto is_floating = [](DType dtype) { return kind_of(dtype) == Kind::kFloating; };
  bool differs = false;
  for (size_t i = 0; i < test.operands.size(); ++i) {
    Operand& operand = test.operands[i];
    const DType passed = misuse.arguments[i].dtype;
    if (passed == operand.dtype) continue;
    if (operand.argument->is_tensor() || !is_floating(passed) || !is_floating(operand.dtype)) {
      return std::nullopt;
    }
    operand.dtype = passed;
    differs = true;
  }
  if (!differs) return std::nullopt;
  test.misuse.clear();
  return test;
}

}  // namespace

MisuseOutcome check_misuse(const Backend& backend, const StreamProbe& stream, const Case& test,
                           const CheckOptions& options) {
  const Misuse misuse = find_misuse(test);
  if (misuse.is_ours && is_ascend(backend.info().contract)) {
    return {{Verdict::kSkipped, "only our own libraries promise to detect this"}};
  }
  const Device& device = backend.device();
  const EntryPoint& entry = backend.entry_point(*test.op);
  CaseTensors tensors(backend, test, 1);
  tensors.fill(kFirstFiller);
  device.take_message();
  const Response response = make_bad_call(device, entry, misuse, tensors);
  const Outcome outcome = judge_response(backend, test, misuse, tensors, response);
  const std::optional<Case> accepted = as_accepted(test, misuse);
  if (response.status != ACL_SUCCESS || is_failure(outcome.verdict) || !accepted) {
    return {outcome, response.status};
  }
  Outcome judged = check_case(backend, stream, *accepted, options);
  add_note(judged, outcome.reason);
  return {judged};
}

}  // namespace opgauge
