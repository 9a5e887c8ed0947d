#include "analysis/compare.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/backend_rows.h"
#include "analysis/comparer.h"
#include "base/text.h"
#include "store/same_run.h"

namespace opgauge {
namespace {

using Backends = std::vector<BackendRows>;
using Pairs = std::vector<std::pair<const BackendRows*, const BackendRows*>>;

std::vector<std::string> labels_of(const Backends& backends) {
  std::vector<std::string> labels(backends.size());
  std::ranges::transform(backends, labels.begin(), &BackendRows::label);
  return labels;
}

Backends choose_backends(const StoredRun& run, const std::optional<std::string>& label,
                         const char* flag) {
  Backends backends = BackendRows::all_of(run);
  if (backends.empty()) {
    std::vector<std::string> causes = faults_beyond_rows(run);
    causes.insert(causes.begin(), "the run has no rows");
    throw InputError({run.name()}, join(causes, "; "));
  }
  if (!label) return backends;
  const auto chosen = std::ranges::find(backends, *label, &BackendRows::label);
  if (chosen != backends.end()) return {*chosen};
  throw InputError({flag}, unknown_name("backend", *label, labels_of(backends)).what());
}

// Backends with the same label make a pair. The rest pair up in order, because a library's label is
// its path, which may differ between runs.
Pairs pair_across_runs(const Backends& base, const Backends& now) {
  if (base.size() != now.size()) {
    throw InputError({now.front().run().name()},
                     fmt::format("its backends are {}, and the base's are {}; choose with "
                                 "--base-backend and --new-backend",
                                 join(labels_of(now), ", "), join(labels_of(base), ", ")));
  }
  std::vector<const BackendRows*> unmatched;
  for (const BackendRows& backend : now) {
    if (std::ranges::count(base, backend.label(), &BackendRows::label) == 0)
      unmatched.push_back(&backend);
  }
  Pairs pairs;
  auto next = unmatched.begin();
  for (const BackendRows& backend : base) {
    const auto twin = std::ranges::find(now, backend.label(), &BackendRows::label);
    pairs.emplace_back(&backend, twin != now.end() ? &*twin : *next++);
  }
  return pairs;
}

// The pairs are those of the run's gate. Without a gate, each backend's base is the first backend
// on its device.
Pairs pair_within_run(const Backends& base, const Backends& now, const Manifest& manifest) {
  Pairs pairs;
  const GateSetup& gate = manifest.gate;
  if (base.size() == manifest.backends.size() && now.size() == base.size() && !gate.pairs.empty()) {
    for (const GateSetup::Pair pair : gate.pairs)
      pairs.emplace_back(&base[pair.base], &now[pair.now]);
    return pairs;
  }
  const auto device_of = [](const BackendRows& backend) {
    return (*backend.rows().front())["device"];
  };
  for (const BackendRows& backend : now) {
    auto first = std::ranges::find(base, device_of(backend), device_of);
    if (base.size() == 1) first = base.begin();
    if (first != base.end() && first->label() != backend.label())
      pairs.emplace_back(&*first, &backend);
  }
  if (!pairs.empty()) return pairs;
  throw InputError(
      {base.front().run().name()},
      "the run has no two backends on one device; name a second run to compare it with");
}

ComparisonTable::Row table_row_for(const CaseChange& change, bool names_backend) {
  using enum ComparisonTable::Tone;
  ComparisonTable::Tone tone = change.finding <= Finding::kInconclusive ? kDoubtful : kPlain;
  if (change.finding == Finding::kFaster || change.finding == Finding::kFixed) tone = kGood;
  const std::optional<SpeedChange>& speed = change.speed;
  return {
      is_regression(change.finding) ? kBad : tone,
      {kFindingNames[change.finding], change.case_id, names_backend ? change.backend : "",
       change.speed_test ? kSpeedNames[change.speed_test->speed] : "", number_cell(change.base_us),
       number_cell(change.new_us), speed ? number_cell(speed->ratio) : "",
       speed ? number_cell(speed->low) : "", speed ? number_cell(speed->high) : "",
       speed && speed->low ? number_cell(change.speed_test->p_value) : "", change.detail}};
}

void add_facts(ComparisonTable& table, const std::string& prefix, const StoredRun& run) {
  for (const auto& [name, value] : describe_environment(run.manifest, Summary(run.records))) {
    table.facts.emplace_back(prefix + name, value);
  }
}

ComparisonTable make_table(const Pairs& pairs, Comparer::Rounds rounds, const GateRules& rules) {
  Comparer comparer(rules, rounds);
  for (const auto& [base, now] : pairs) {
    for (const Record* row : now->rows()) comparer.add(base->find((*row)["case_id"]), row);
    for (const Record* row : base->rows()) {
      if (now->find((*row)["case_id"]) == nullptr) comparer.add(row, nullptr);
    }
  }
  Comparison comparison = comparer.finish();
  // The findings cannot show these faults, since both sides may lack the same cases.
  std::vector<std::string>& errors = comparison.errors;
  std::ranges::move(faults_beyond_rows(pairs.front().second->run()), std::back_inserter(errors));
  for (const auto& [base, now] : pairs) {
    if (now->is_idle()) errors.push_back("no case was judged or timed on backend " + now->label());
  }
  ComparisonTable table =
      start_table({"finding", "case_id", "backend", "speed"},
                  {"base_us", "new_us", "ratio", "ratio_low", "ratio_high", "p_value"}, rules);
  table.passed = errors.empty();
  table.summary = comparison.summary;
  table.summary.insert(table.summary.end(), errors.begin(), errors.end());
  table.warnings = comparison.warnings;
  for (const CaseChange& change : comparison.cases)
    table.rows.push_back(table_row_for(change, pairs.size() > 1));
  return table;
}

}  // namespace

ComparisonTable compare_runs(const CompareOptions& options) {
  std::array<StoredRun, 2> runs;
  const StoredRun& base = runs[0] = read_run(options.base, options.encoding);
  const Backends base_backends = choose_backends(base, options.base_backend, "--base-backend");
  if (!options.now) {
    const Backends new_backends = choose_backends(base, options.new_backend, "--new-backend");
    const Manifest manifest = base.manifest.value_or(Manifest());
    const Pairs pairs = pair_within_run(base_backends, new_backends, manifest);
    ComparisonTable table =
        make_table(pairs, Comparer::Rounds::kPaired, options.rules(manifest.gate.rules));
    table.title = fmt::format("{} against {} in {}",
                              pairs.size() > 1 ? "the other backends" : pairs[0].second->label(),
                              pairs[0].first->label(), base.name());
    add_facts(table, "", base);
    return table;
  }
  const StoredRun& now = runs[1] = read_run(*options.now, options.encoding);
  const Backends new_backends = choose_backends(now, options.new_backend, "--new-backend");
  ComparisonTable table =
      make_table(pair_across_runs(base_backends, new_backends), Comparer::Rounds::kUnpaired,
                 options.rules(kRulesForStoredRuns));
  table.title = fmt::format("{} against {}", now.name(), base.name());
  const std::string before = base.manifest ? printable(base.manifest->host.processor) : "";
  const std::string after = now.manifest ? printable(now.manifest->host.processor) : "";
  if (!before.empty() && !after.empty() && before != after) {
    table.warnings.push_back(
        fmt::format("the host's processor differs: {} against {}", before, after));
  }
  if (const auto change = changed_operators(runs)) table.warnings.push_back(*change);
  add_facts(table, "Base: ", base);
  add_facts(table, "New: ", now);
  std::ranges::move(faults_beyond_rows(base), std::back_inserter(table.warnings));
  return table;
}

}  // namespace opgauge
