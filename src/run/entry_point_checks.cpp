#include "run/entry_point_checks.h"

#include <fmt/format.h>

#include "base/text.h"
#include "config/case_builder.h"
#include "formats/near_miss.h"
#include "run/backend_run.h"
#include "store/summary.h"

namespace opgauge {
namespace {

// This says how the entry point refuses the shape in the commonest dtypes, unless it runs one.
OptionalError refusal_of_shape(const Case& test_case, const RunSettings& settings,
                               RemoteBackend& backend) {
  OptionalError refusal;
  for (const DType dtype : {DType::kFp32, DType::kFp16}) {
    const std::optional<Case> plain = plain_case(
        *test_case.op, dtype,
        (test_case.op->is_elementwise ? test_case.first_output() : test_case.first_tensor()).shape);
    if (!plain) continue;
    BackendRun backend_run(pack(*plain), settings, backend);
    const CaseResult& result = backend_run.check();
    if (result.bits) return std::nullopt;
    if (!refusal && (backend_run.was_refused() || is_failure(result.verdict))) {
      refusal = fmt::format("{} too: {}", backend_run.row().test_case.id, result.reason);
    }
  }
  return refusal;
}

}  // namespace

std::vector<std::string> find_dead_entry_points(const Plan& plan,
                                                const std::set<std::string>& exercised,
                                                RemoteBackend& backend) {
  std::set<const Op*> suspects;
  for (const Op& op : backend.catalogue().ops()) {
    if (!exercised.contains(op.symbol) && !backend.info().may_lack(op)) suspects.insert(&op);
  }
  std::vector<std::string> messages;
  for (const PlannedCase& planned : plan.cases) {
    if (!suspects.contains(planned.op)) continue;
    const Case test_case = planned.to_case();
    if (!test_case.needs_a_kernel() || !exemption(test_case, backend.info().contract) ||
        reason_not_to_try(test_case, planned.origin.get(), backend.info())) {
      continue;
    }
    BackendRun again(planned, *planned.settings, backend);
    if (again.check().verdict == Verdict::kSkipped && !again.was_refused()) continue;
    suspects.erase(planned.op);
    // Any other verdict is a failure that the case's own row reports.
    if (again.verdict() != Verdict::kSkipped) continue;
    if (const OptionalError refusal = refusal_of_shape(test_case, *planned.settings, backend)) {
      messages.push_back(fmt::format("{} is exported but refused every real case, and {}",
                                     test_case.op->symbol, *refusal));
    }
  }
  return messages;
}

namespace {

OptionalError fault_of_library(const std::string& library, const SymbolsByFile& suppliers,
                               const SymbolsByFile& all_called, const Catalogue& catalogue) {
  constexpr size_t kMostHints = 4;
  const bool supplied_any = suppliers.contains(library);
  const std::vector<FunctionSymbol> functions = read_functions(library);
  const std::vector<std::string> known = catalogue.symbols();
  SymbolsByFile misnamed;
  std::vector<std::string> hints;
  for (const auto& [file, symbols] : all_called) {
    for (const std::string& symbol : symbols) {
      const std::vector<std::string> misses = find_near_misses(functions, symbol, known);
      if (misses.empty()) continue;
      misnamed[file == library ? "a library that it links to" : file].push_back(
          file == library ? "one phase of " + symbol : symbol);
      for (const std::string& miss : misses) {
        if (hints.size() < kMostHints) hints.push_back(miss);
      }
    }
  }
  if (supplied_any && misnamed.empty()) return std::nullopt;
  hints.emplace_back("if it leaves that to other libraries on purpose, pass --allow-linked-ops");
  return fmt::format("{} {}: the run took {}; {}", printable(library),
                     supplied_any ? "did not supply all that it seems meant to"
                                  : "supplied none of the entry points that ran",
                     list_suppliers(supplied_any ? misnamed : suppliers), join(hints, "; "));
}

}  // namespace

OptionalError supplier_fault(const RemoteBackend& backend, const std::set<std::string>& exercised,
                             const std::set<std::string>& called) {
  const SymbolsByFile all_called = group_by_supplier(backend.info().entry_points, called);
  const SymbolsByFile suppliers = group_by_supplier(backend.info().entry_points, exercised);
  if (suppliers.empty() || backend.options().allows_linked_ops) return std::nullopt;
  for (const std::string& library : backend.files().named) {
    if (auto fault = fault_of_library(library, suppliers, all_called, backend.catalogue()))
      return fault;
  }
  return std::nullopt;
}

}  // namespace opgauge
