#include "run/refusals.h"

#include <fmt/format.h>

#include <filesystem>

#include "config/expand.h"
#include "run/backend_run.h"

namespace opgauge {
namespace {

// The vendor's own library exports an operator for all products, those that lack it too.
bool may_lack(const Op& op, const BackendInfo& backend) {
  const auto file = backend.entry_points.find(op.symbol);
  return file == backend.entry_points.end() ||
         (is_documented_to_lack(op, backend.contract) &&
          std::filesystem::path(file->second).filename().string().starts_with("libopapi"));
}

// How the entry point refuses this shape in the commonest types, unless it runs one of them.
OptionalError refusal_of_shape(const Case& test_case, const RunSettings& settings,
                               RemoteBackend& backend) {
  OptionalError refusal;
  for (const char* dtype : {"fp32", "fp16"}) {
    const std::string shape = format_shape(test_case.output().shape);
    BackendRun backend_run(case_from_id(fmt::format("{}/{}/{}", test_case.op->name, dtype, shape)),
                           settings, backend);
    const CaseResult& result = backend_run.check();
    if (result.bits) return std::nullopt;
    if (!refusal && (backend_run.was_refused() || is_failure(result.verdict))) {
      refusal = fmt::format("{} too: {}", backend_run.row().test_case.id, result.reason);
    }
  }
  return refusal;
}

}  // namespace

OptionalError excuse_for(const Case& test_case, const BackendInfo& backend,
                         const Refusal& refusal) {
  if (!refusal.means_unsupported()) return std::nullopt;
  if (is_inner_error(refusal.status()) && !may_give_inner_error(test_case, backend.contract) &&
      !may_lack(*test_case.op, backend)) {
    return std::nullopt;
  }
  return exemption(test_case, backend.contract);
}

std::vector<std::string> find_dead_entry_points(const Plan& plan,
                                                const std::set<std::string>& exercised,
                                                RemoteBackend& backend) {
  std::map<std::string, const Op*, std::less<>> suspects;  // by name
  for (const Op& op : all_ops()) {
    if (!exercised.contains(op.symbol) && !may_lack(op, backend.info())) suspects[op.name] = &op;
  }
  std::vector<std::string> messages;
  for (const PlannedCase& planned : plan.cases) {
    const auto suspect = suspects.find(planned.op_name());
    if (suspect == suspects.end() || !planned.is_runnable()) continue;
    const Case test_case = planned.to_case();
    if (!test_case.needs_a_kernel() || !exemption(test_case, backend.info().contract) ||
        reason_not_to_try(test_case, planned.origin.get(), backend.info())) {
      continue;
    }
    BackendRun again(test_case, planned.settings, backend);
    if (again.check().verdict == Verdict::kSkipped && !again.was_refused()) continue;
    suspects.erase(suspect);
    // Any other verdict is a failure that the case's own row reports.
    if (again.verdict() != Verdict::kSkipped) continue;
    if (const OptionalError refusal = refusal_of_shape(test_case, planned.settings, backend)) {
      messages.push_back(fmt::format("{} is exported but refused every real case, and {}",
                                     test_case.op->symbol, *refusal));
    }
  }
  return messages;
}

}  // namespace opgauge
