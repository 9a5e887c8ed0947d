#include "analysis/compare.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/comparison.h"
#include "analysis/run_side.h"
#include "base/text.h"
#include "model/gate_setup.h"
#include "report/run_facts.h"
#include "report/sheet_text.h"

namespace opgauge {
namespace {

using Sides = std::vector<RunSide>;
using Pairs = std::vector<std::pair<const RunSide*, const RunSide*>>;

std::vector<std::string> labels_of(const Sides& sides) {
  std::vector<std::string> labels(sides.size());
  std::ranges::transform(sides, labels.begin(), &RunSide::label);
  return labels;
}

Sides choose_sides(const StoredRun& run, const std::optional<std::string>& label,
                   const char* flag) {
  Sides sides = RunSide::all_of(run);
  if (sides.empty()) {
    std::vector<std::string> causes = faults_of(run);
    causes.insert(causes.begin(), "the run has no rows");
    throw InputError({name_of(run)}, join(causes, "; "));
  }
  if (!label) return sides;
  const auto chosen = std::ranges::find(sides, *label, &RunSide::label);
  if (chosen != sides.end()) return {*chosen};
  throw InputError({flag}, unknown_name("backend", *label, labels_of(sides)).what());
}

// By label where the labels agree. A library's path is its label, and moves, so else by place.
Pairs pair_across_runs(const Sides& base, const Sides& now) {
  if (base.size() != now.size()) {
    throw InputError({name_of(now.front().run())},
                     fmt::format("its backends are {}, and the base's are {}; choose with "
                                 "--base-backend and --new-backend",
                                 join(labels_of(now), ", "), join(labels_of(base), ", ")));
  }
  std::vector<const RunSide*> unmatched;
  for (const RunSide& side : now) {
    if (std::ranges::count(base, side.label(), &RunSide::label) == 0) unmatched.push_back(&side);
  }
  Pairs pairs;
  auto next = unmatched.begin();
  for (const RunSide& side : base) {
    const auto twin = std::ranges::find(now, side.label(), &RunSide::label);
    pairs.emplace_back(&side, twin != now.end() ? &*twin : *next++);
  }
  return pairs;
}

// As the run gated them, or else each against the first on its card.
Pairs pair_within_run(const Sides& base, const Sides& now, const GateSetup& gate) {
  Pairs pairs;
  const size_t backends = base.front().run().manifest.contains("gate")
                              ? base.front().run().manifest["backends"].size()
                              : 0;
  if (base.size() == backends && now.size() == backends && !gate.pairs.empty()) {
    for (const GateSetup::Pair pair : gate.pairs)
      pairs.emplace_back(&base[pair.base], &now[pair.now]);
    return pairs;
  }
  const auto device_of = [](const RunSide& side) { return (*side.rows().front())["device"]; };
  for (const RunSide& side : now) {
    auto first = std::ranges::find(base, device_of(side), device_of);
    if (base.size() == 1) first = base.begin();
    if (first != base.end() && first->label() != side.label()) pairs.emplace_back(&*first, &side);
  }
  if (!pairs.empty()) return pairs;
  throw InputError(
      {name_of(base.front().run())},
      "the run has no two backends on one device; name a second run to compare it with");
}

ComparisonTable::Row line_for(const CaseChange& change, bool names_backend) {
  using enum ComparisonTable::Row::Tone;
  ComparisonTable::Row::Tone tone = change.finding <= Finding::kInconclusive ? kDoubtful : kPlain;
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

void add_facts(ComparisonTable& table, const std::string& side, const StoredRun& run) {
  Summary summary;
  for (const Record& record : run.records) summary.add(record);
  for (const auto& [name, value] : describe_environment(run.manifest, summary)) {
    table.facts.emplace_back(side + name, value);
  }
}

// The findings cannot show these: both sides may lack the same cases, or have the same fault.
void require_a_sound_run(ComparisonTable& table, const Pairs& pairs) {
  std::vector<std::string> faults = faults_of(pairs.front().second->run());
  for (const auto& [base, now] : pairs) {
    if (now->is_idle()) faults.push_back("no case was judged or timed on backend " + now->label());
  }
  table.passed = table.passed && faults.empty();
  table.summary.insert(table.summary.end(), faults.begin(), faults.end());
}

ComparisonTable make_sheet(const Pairs& pairs, Comparer::Rounds rounds, const GateRules& rules) {
  Comparer comparer(rules, rounds);
  for (const auto& [base, now] : pairs) {
    for (const Record* row : now->rows()) comparer.add(base->find((*row)["case_id"]), row);
    for (const Record* row : base->rows()) {
      if (now->find((*row)["case_id"]) == nullptr) comparer.add(row, nullptr);
    }
  }
  const Comparison comparison = comparer.finish();
  ComparisonTable table{.title = "",
                        .passed = comparison.errors.empty(),
                        .summary = comparison.summary,
                        .warnings = comparison.warnings,
                        .facts = {{"Threshold", fmt::format("{:g}%", 100 * rules.threshold)}},
                        .columns = {{"finding", false},
                                    {"case_id", false},
                                    {"backend", false},
                                    {"speed", false},
                                    {"base_us", true},
                                    {"new_us", true},
                                    {"ratio", true},
                                    {"ratio_low", true},
                                    {"ratio_high", true},
                                    {"p_value", true},
                                    {"detail", false}},
                        .rows = {}};
  table.summary.insert(table.summary.end(), comparison.errors.begin(), comparison.errors.end());
  for (const CaseChange& change : comparison.cases)
    table.rows.push_back(line_for(change, pairs.size() > 1));
  require_a_sound_run(table, pairs);
  return table;
}

}  // namespace

ComparisonTable compare_runs(const CompareOptions& options) {
  const StoredRun base = read_run(options.base, options.encoding);
  const Sides base_sides = choose_sides(base, options.base_backend, "--base-backend");
  if (!options.now) {
    const Sides new_sides = choose_sides(base, options.new_backend, "--new-backend");
    const GateSetup gate = parse_at({name_of(base)}, [&] { return read_gate(base.manifest); });
    const Pairs pairs = pair_within_run(base_sides, new_sides, gate);
    ComparisonTable table = make_sheet(pairs, Comparer::Rounds::kPaired, options.rules(gate.rules));
    table.title = fmt::format("{} against {} in {}",
                              pairs.size() > 1 ? "the other backends" : pairs[0].second->label(),
                              pairs[0].first->label(), name_of(base));
    add_facts(table, "", base);
    return table;
  }
  const StoredRun now = read_run(*options.now, options.encoding);
  const Sides new_sides = choose_sides(now, options.new_backend, "--new-backend");
  ComparisonTable table =
      make_sheet(pair_across_runs(base_sides, new_sides), Comparer::Rounds::kUnpaired,
                 options.rules(kRulesForStoredRuns));
  table.title = fmt::format("{} against {}", name_of(now), name_of(base));
  const std::string before = text_at(base.manifest, "/host/processor");
  const std::string after = text_at(now.manifest, "/host/processor");
  if (!before.empty() && !after.empty() && before != after) {
    table.warnings.push_back(
        fmt::format("the host's processor differs: {} against {}", before, after));
  }
  add_facts(table, "Base: ", base);
  add_facts(table, "New: ", now);
  std::ranges::move(faults_of(base), std::back_inserter(table.warnings));
  return table;
}

}  // namespace opgauge
