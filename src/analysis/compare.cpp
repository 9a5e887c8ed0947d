#include "analysis/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/stored_comparison.h"
#include "base/files.h"
#include "base/text.h"
#include "store/latest.h"

namespace opgauge {
namespace {

using Backends = std::vector<BackendRows>;
using Pairs = std::vector<std::pair<const BackendRows*, const BackendRows*>>;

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
  // On a shared machine most cases are left open, and listing them all would bury the rest.
  if (change.finding == Finding::kInconclusive && change.is_left_open_by_runs() &&
      speed.value().low < 1 && !change.phase_one) {
    tone = kPlain;
  }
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

// The findings cannot show these faults, since both sides may lack the same cases.
void add_faults_of_new_run(Comparison& comparison, const Backends& backends) {
  std::vector<std::string>& errors = comparison.errors;
  std::ranges::move(faults_beyond_rows(backends.front().run()), std::back_inserter(errors));
  for (const BackendRows& backend : backends) {
    if (backend.is_idle())
      errors.push_back("no case was judged or timed on backend " + backend.label());
  }
}

ComparisonTable compare_within(const StoredRun& run, const CompareOptions& options) {
  const Backends base = BackendRows::chosen_from(run, options.base_backend, "--base-backend");
  const Backends now = BackendRows::chosen_from(run, options.new_backend, "--new-backend");
  const Manifest manifest = run.manifest.value_or(Manifest());
  const Pairs pairs = pair_within_run(base, now, manifest);
  const GateRules rules = options.rules(manifest.gate.rules);
  Comparer comparer(rules);
  Backends new_builds;
  for (const auto& [old_build, new_build] : pairs) {
    for (const Record* row : new_build->rows())
      comparer.add_paired(old_build->find((*row)["case_id"]), row);
    for (const Record* row : old_build->rows()) {
      if (new_build->find((*row)["case_id"]) == nullptr) comparer.add_paired(row, nullptr);
    }
    new_builds.push_back(*new_build);
  }
  Comparison comparison = std::move(comparer).finish();
  add_faults_of_new_run(comparison, new_builds);
  ComparisonTable table = make_table(comparison, rules, pairs.size() > 1);
  table.title = fmt::format("{} against {} in {}",
                            pairs.size() > 1 ? "the other backends" : pairs[0].second->label(),
                            pairs[0].first->label(), run.name());
  add_facts(table, "", run);
  return table;
}

// This is the new run's own command, less the flags that concern its output.
std::vector<std::string> command_to_repeat(const StoredRun& run) {
  constexpr std::array kFlagsWithAValue = {"--out", "--baseline", "--base-backend", "--shard"};
  if (!run.manifest) return {"opgauge", "run", "CONFIG"};
  const std::vector<Manifest::MergedShard>& shards = run.manifest->merged_from;
  const std::vector<std::string>& words =
      shards.empty() ? run.manifest->command : shards.front().command;
  std::vector<std::string> kept;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string flag = words[i].substr(0, words[i].find('='));
    const bool is_dropped =
        std::ranges::count(kFlagsWithAValue, flag) > 0 && (flag != "--shard" || !shards.empty());
    if (is_dropped && flag == words[i]) ++i;
    if (!is_dropped && flag != "--force" && flag != "--resume") kept.push_back(words[i]);
  }
  return kept;
}

std::string command_that_settles(const BackendAndBases& backend, const CompareOptions& options) {
  const BackendRows& base = backend.bases.back();
  if (base.description() == nullptr || base.description()->opened.empty())
    return "opgauge run CONFIG --backend OLD.so --backend NEW.so";
  std::vector<std::string> words = command_to_repeat(backend.now.run());
  words.insert(words.end(), {"--baseline", base.run().path});
  if (options.base_backend) words.insert(words.end(), {"--base-backend", *options.base_backend});
  return printable(shell_command(words));
}

ComparisonTable compare_across(std::span<const StoredRun> bases, const StoredRun& now,
                               const CompareOptions& options) {
  std::vector<Backends> of_bases;
  for (const StoredRun& base : bases)
    of_bases.push_back(BackendRows::chosen_from(base, options.base_backend, "--base-backend"));
  const Backends of_new = BackendRows::chosen_from(now, options.new_backend, "--new-backend");
  std::vector<BackendAndBases> backends;
  for (const BackendRows& backend : of_new) backends.push_back({backend, {}});
  for (const Backends& base : of_bases) {
    const Backends paired = pair_with_labels(base, labels_of(of_new), now.name());
    for (size_t i = 0; i < paired.size(); ++i) backends[i].bases.push_back(paired[i]);
  }
  const GateRules rules = options.rules(
      was_held_to(now, bases.back()) ? now.manifest.value().gate.rules : kRulesForStoredRuns);
  Comparison comparison = compare_stored(backends, rules);
  if (std::ranges::any_of(comparison.cases, &CaseChange::is_left_open_by_runs)) {
    comparison.summary.push_back(
        "separate runs differ too much here to settle the inconclusive cases; this does: " +
        command_that_settles(backends.front(), options));
  }
  add_faults_of_new_run(comparison, of_new);
  ComparisonTable table = make_table(comparison, rules, backends.size() > 1);
  describe_runs(table, bases, now);
  return table;
}

}  // namespace

ComparisonTable make_table(const Comparison& comparison, const GateRules& rules,
                           bool names_backends) {
  ComparisonTable table =
      start_table({"finding", "case_id", "backend", "speed"},
                  {"base_us", "new_us", "ratio", "ratio_low", "ratio_high", "p_value"}, rules);
  table.passed = comparison.errors.empty();
  table.summary = comparison.summary;
  table.summary.insert(table.summary.end(), comparison.errors.begin(), comparison.errors.end());
  table.warnings = comparison.warnings;
  for (const CaseChange& change : comparison.cases)
    table.rows.push_back(table_row_for(change, names_backends));
  return table;
}

void describe_runs(ComparisonTable& table, std::span<const StoredRun> bases, const StoredRun& now) {
  table.title = fmt::format("{} against {}", now.name(), bases.back().name());
  if (bases.size() > 1) table.title += " and " + counted(std::ssize(bases) - 1, "earlier run");
  add_facts(table, "Base: ", bases.back());
  add_facts(table, "New: ", now);
}

ComparisonTable compare_runs(const CompareOptions& options) {
  std::vector<std::string> paths = without_latest(options.runs);
  // A run that counted twice would shrink the spread, and the new run would widen it.
  if (paths.size() > 2) {
    std::set<std::string> seen = {real_path(paths.back())};
    const auto is_repeated = [&](const std::string& path) {
      return !seen.insert(real_path(path)).second;
    };
    paths.erase(paths.begin(),
                std::remove_if(paths.rbegin() + 1, paths.rend(), is_repeated).base());
  }
  std::vector<StoredRun> runs;
  runs.reserve(paths.size());
  for (const std::string& path : paths) runs.push_back(read_run(path, options.encoding));
  if (runs.size() == 1) return compare_within(runs.front(), options);
  return compare_across(std::span(runs).first(runs.size() - 1), runs.back(), options);
}

}  // namespace opgauge
