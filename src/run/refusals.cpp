#include "run/refusals.h"

#include <fmt/format.h>

#include <filesystem>

#include "run/trial.h"
#include "sweep/expand.h"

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
Objection refusal_of_shape(const Case& test, const Method& method, RemoteBackend& backend) {
  Objection refusal;
  for (const char* dtype : {"fp32", "fp16"}) {
    const std::string shape = format_shape(test.output().shape);
    Trial trial(case_from_id(fmt::format("{}/{}/{}", test.op->name, dtype, shape)), method,
                backend);
    const Outcome& outcome = trial.check();
    if (outcome.bits) return std::nullopt;
    if (!refusal && (trial.was_refused() || is_failure(outcome.verdict))) {
      refusal = fmt::format("{} too: {}", trial.row().test.id, outcome.reason);
    }
  }
  return refusal;
}

}  // namespace

Objection excuse_for(const Case& test, const BackendInfo& backend, const Refusal& refusal) {
  if (!refusal.means_unsupported()) return std::nullopt;
  if (is_inner_error(refusal.status()) && !may_give_inner_error(test, backend.contract) &&
      !may_lack(*test.op, backend)) {
    return std::nullopt;
  }
  return exemption(test, backend.contract);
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
    const Case test = planned.to_case();
    if (!test.needs_a_kernel() || !exemption(test, backend.info().contract) ||
        reason_not_to_try(test, planned.origin.get(), backend.info())) {
      continue;
    }
    Trial again(test, planned.method, backend);
    if (again.check().verdict == Verdict::kSkipped && !again.was_refused()) continue;
    suspects.erase(suspect);
    // Any other verdict is a failure that the case's own row reports.
    if (again.verdict() != Verdict::kSkipped) continue;
    if (const Objection refusal = refusal_of_shape(test, planned.method, backend)) {
      messages.push_back(fmt::format("{} is exported but refused every real case, and {}",
                                     test.op->symbol, *refusal));
    }
  }
  return messages;
}

}  // namespace opgauge
