#include <fmt/format.h>

#include <algorithm>

#include "backend/case_tensors.h"
#include "base/worker_state.h"
#include "check/checker.h"
#include "ops/invalid_call.h"
#include "ops/promotion.h"

namespace opgauge {
namespace {

struct Response {
  aclnnStatus status;
  bool wrote_results;
};

// A call that is wrongly accepted is never launched: its tensors do not describe their memory.
Response make_invalid_call(const Device& device, const EntryPoint& entry,
                           const InvalidCall& invalid_call, const CaseTensors& tensors) {
  if (invalid_call.launches_null) {
    enter_phase(Phase::kTwo);
    return {entry.launch(nullptr, 0, nullptr, device.stream()), false};
  }
  constexpr uint64_t kUntouched = 0x5A5A5A5A5A5A5A5A;
  uint64_t size = kUntouched;
  auto* const untouched = reinterpret_cast<aclOpExecutor*>(&size);
  aclOpExecutor* executor = untouched;
  const CallArguments arguments(device.api(), invalid_call.arguments, tensors.addresses());
  const aclnnStatus status = arguments
                                 .pass_to(entry.prepare, invalid_call.null_size ? nullptr : &size,
                                          invalid_call.null_executor ? nullptr : &executor)
                                 .status;
  const auto destroy = device.api().aclDestroyAclOpExecutor;
  if (status == ACL_SUCCESS && executor != untouched && destroy != nullptr) destroy(executor);
  return {status, size != kUntouched || executor != untouched};
}

CaseResult judge_response(const Backend& backend, const Case& test_case,
                          const InvalidCall& invalid_call, const CaseTensors& tensors,
                          const Response& response, bool may_accept) {
  const Product contract = backend.info().contract;
  const auto [status, wrote_results] = response;
  const std::string message = backend.device().take_message();
  const std::string seen =
      fmt::format("returned {} where {} is documented", status, invalid_call.status);
  const bool is_exacting = has_documented_refusals(*test_case.op);
  const bool is_enough =
      status == ACL_SUCCESS ? may_accept : !is_exacting && !is_broken_install(status);
  if (status != invalid_call.status && !is_enough && !is_tolerated(test_case, contract, status)) {
    const OptionalError excuse = exemption(test_case, contract);
    if (excuse && is_ascend(contract) && !is_broken_install(status)) {
      return {Verdict::kSkipped, *excuse + ": " + seen};
    }
    return failed_with({FailureKind::kWrongStatus, seen});
  }
  if (status != ACL_SUCCESS && wrote_results && is_exacting) {
    return failed_with({FailureKind::kFailedCallWrote, "workspaceSize or executor was changed"});
  }
  for (const Operand& operand : test_case.operands) {
    if (!operand.argument->is_tensor()) continue;
    if (const auto change = tensors[operand].find_change()) {
      return failed_with({FailureKind::kFailedCallWrote,
                          fmt::format("{} was written {}", operand.argument->name, *change)});
    }
  }
  if (contract == Product::kFull && message.empty() && is_exacting) {
    return failed_with({FailureKind::kNoMessage, "aclGetRecentErrMsg does not say what was wrong"});
  }
  return {Verdict::kPass, status == invalid_call.status ? "" : seen};
}

// A library may accept other dtypes than its definition lists, if it then computes the right
// values. For a tuned operator that goes only for another floating type in a scalar, as the
// vendor's own tests give Lerps on fp16 an fp32 weight. This gives the valid call that it then is.
std::optional<Case> as_accepted(Case test_case, const InvalidCall& invalid_call) {
  const auto is_floating = [](DType dtype) { return kind_of(dtype) == Kind::kFloating; };
  const Op& op = *test_case.op;
  bool differs = false;
  for (size_t i = 0; i < test_case.operands.size(); ++i) {
    Operand& operand = test_case.operands[i];
    const DType passed = invalid_call.arguments[i].dtype;
    if (passed == operand.dtype) continue;
    const bool is_a_precision =
        !operand.argument->is_tensor() && is_floating(passed) && is_floating(operand.dtype);
    if (op.family != Family::kNone && !is_a_precision) return std::nullopt;
    operand.dtype = passed;
    if (operand.data.file || (operand.argument->is_read() && misfit(operand.data, passed)))
      operand.data = {};
    differs = true;
  }
  if (!differs || (op.family == Family::kNone && !fits_the_formula(test_case))) return std::nullopt;
  test_case.invalid_call.clear();
  for (Operand& operand : test_case.operands) operand.expected.reset();
  return test_case;
}

bool changes_a_dtype(const InvalidCall& invalid_call, const Case& test_case) {
  return !std::ranges::equal(invalid_call.arguments, test_case.operands, {}, &RawArgument::dtype,
                             &Operand::dtype);
}

}  // namespace

std::pair<CaseResult, int> Checker::check_invalid_call(const Case& test_case,
                                                       const CheckOptions& options) {
  const InvalidCall invalid_call = find_invalid_call(test_case);
  if (invalid_call.is_ours && is_ascend(backend_.info().contract)) {
    return {{Verdict::kSkipped, "only our own libraries promise to detect this"}, ACL_SUCCESS};
  }
  const Device& device = backend_.device();
  const EntryPoint& entry = backend_.entry_point(*test_case.op);
  CaseTensors tensors(backend_, test_case, 1);
  tensors.fill(kFirstFiller);
  device.take_message();
  const Response response = make_invalid_call(device, entry, invalid_call, tensors);
  const std::optional<Case> accepted = as_accepted(test_case, invalid_call);
  const Op& op = *test_case.op;
  const bool may_accept = !has_documented_refusals(op) &&
                          changes_a_dtype(invalid_call, test_case) && (accepted || op.is_shipped);
  const CaseResult result =
      judge_response(backend_, test_case, invalid_call, tensors, response, may_accept);
  if (response.status != ACL_SUCCESS || is_failure(result.verdict) || !accepted ||
      (op.is_shipped && !op.is_tuned())) {
    return {result, response.status};
  }
  CaseResult judged = check(*accepted, options);
  judged.add_note(result.reason);
  return {judged, ACL_SUCCESS};
}

}  // namespace opgauge
