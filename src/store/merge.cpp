#include "store/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/build_gate.h"
#include "analysis/run_side.h"
#include "formats/json.h"
#include "model/shard.h"
#include "report/printer.h"
#include "report/run_facts.h"
#include "store/run_files.h"
#include "store/shard_set.h"

namespace opgauge {
namespace {

// In the order of the whole plan, then whatever a soak has added.
std::vector<Record> gather_rows(std::vector<StoredRun>& shards) {
  const size_t rows_per_case = shards.front().manifest["backends"].size();
  const size_t cases = shards.front().manifest["shard"]["sweep_cases"];
  std::vector<size_t> taken(shards.size());
  std::vector<Record> rows;
  for (size_t place = 0; place < cases * rows_per_case; ++place) {
    const size_t i = shard_of(place / rows_per_case, shards.size()) - 1;
    if (taken[i] == shards[i].records.size()) {
      throw InputError({name_of(shards[i])}, "it has fewer rows than its share of the sweep");
    }
    const Record& row = rows.emplace_back(std::move(shards[i].records[taken[i]++]));
    if (row["backend"] != text_at(shards[i].manifest["backends"][place % rows_per_case], "/name") ||
        row["case_id"] != rows[place - place % rows_per_case]["case_id"]) {
      throw InputError({name_of(shards[i])},
                       "its rows are not in the order in which they were written");
    }
  }
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const Record& row : rows) {
    if (seen.emplace(row["case_id"], row["backend"]).second) continue;
    throw InputError({"command line"},
                     fmt::format("{} has two rows on backend {}, so a results.csv "
                                 "is not its shard's",
                                 row["case_id"], row["backend"]));
  }
  for (size_t i = 0; i < shards.size(); ++i) {
    std::ranges::move(std::span(shards[i].records).subspan(taken[i]), std::back_inserter(rows));
  }
  return rows;
}

// What a shard did not meet, the run has not.
void add_faults_of_shards(const std::vector<StoredRun>& shards, Summary& summary) {
  for (const StoredRun& shard : shards) {
    const Json& unmet = shard.manifest["unmet_requirements"];
    for (const Json& message : unmet.empty() ? Json(faults_of(shard)) : unmet) {
      summary.add_unmet_requirement(fmt::format(
          "shard {}: {}", text_at(shard.manifest, "/shard/index"), text_at(message, "")));
    }
  }
}

// The shards have libraries with the same hashes, so the first one's paths stand for all.
void name_suppliers(const StoredRun& shard, Summary& summary) {
  for (const Json& backend : shard.manifest["backends"]) {
    const Json entry_points = backend.value("entry_points", Json::object());
    FileBySymbol files;
    for (const auto& entry : entry_points.items()) files[entry.key()] = text_at(entry.value(), "");
    summary.set_entry_points(text_at(backend, "/name"), std::move(files));
  }
}

// The limit is one for all shards.
void limit_skips(const std::vector<StoredRun>& shards, Summary& summary) {
  const Json most = shards.front().manifest["shard"].value("max_skips", Json());
  for (const Summary::BackendTotals& backend : summary.backends()) {
    const int64_t skips = backend.count(Verdict::kSkipped);
    if (!most.is_number() || skips <= most.get<int64_t>()) continue;
    summary.add_unmet_requirement(fmt::format("require.max_skips is {}, but found {} on backend {}",
                                              most.dump(), skips, backend.label));
  }
}

// Over all cases, since a shard alone may have too few to decide on.
std::string gate_builds(const StoredRun& first, std::span<const Record> rows, Summary& summary) {
  BuildGate gate(parse_at({name_of(first)}, [&] { return read_gate(first.manifest); }));
  const size_t rows_per_case = first.manifest["backends"].size();
  const size_t cases = first.manifest["shard"]["sweep_cases"];
  for (size_t i = 0; i < cases; ++i) gate.add_case(rows.subspan(i * rows_per_case, rows_per_case));
  return gate.conclude(summary);
}

// The first shard's, with the figures of the whole.
Json merge_manifests(const std::vector<StoredRun>& shards, const Summary& summary,
                     const std::vector<std::string>& command) {
  Json whole = shards.front().manifest;
  whole["command"] = command;
  whole["passed"] = summary.has_passed();
  whole["unmet_requirements"] = summary.unmet_requirements();
  if (whole.contains("regressions")) whole["regressions"] = summary.regressions();
  whole["cases"] = whole["shard"]["sweep_cases"];
  whole["plan_hash"] = whole["shard"]["sweep_hash"];
  whole.erase("shard");
  whole["merged_from"] = Json::array();
  for (const StoredRun& shard : shards) {
    const Json& part = shard.manifest;
    const auto field = [&](const char* key) { return part.value(key, Json()); };
    whole["merged_from"].push_back(
        {{"path", name_of(shard)}, {"command", field("command")}, {"host", field("host")}});
    if (field("seed") != whole["seed"]) whole["seed"] = nullptr;
    whole["started"] = std::min(text_at(whole, "/started"), text_at(part, "/started"));
    whole["finished"] = std::max(text_at(whole, "/finished"), text_at(part, "/finished"));
    if (&shard == shards.data()) continue;
    for (size_t i = 0; i < part["backends"].size(); ++i) {
      Json& counts = whole["backends"][i]["verdicts"];
      for (const auto& verdict : part["backends"][i]["verdicts"].items()) {
        counts[verdict.key()] =
            counts.value(verdict.key(), int64_t{0}) + verdict.value().get<int64_t>();
      }
    }
  }
  return whole;
}

void print_merged(const StoredRun& run, Format format, const std::string& closing) {
  const size_t rows_per_case = run.manifest["backends"].size();
  Printer printer(format, rows_per_case > 1);
  for (std::span<const Record> rest = run.records; !rest.empty();) {
    const size_t count = std::min(rows_per_case, rest.size());
    printer.add_case(rest.first(count));
    rest = rest.subspan(count);
  }
  printer.finish(fmt::format("{}reports: {}\n", closing, name_of(run)));
}

}  // namespace

ExitCode merge(const MergeOptions& options) {
  std::vector<StoredRun> shards = read_shards(options.shards, options.encoding);
  for (const StoredRun& shard : shards) {
    std::error_code ignored;
    if (!std::filesystem::equivalent(shard.path, options.out, ignored)) continue;
    throw InputError({"--out"}, name_of(shard) + " is one of the shards; name another folder");
  }
  Summary summary;
  name_suppliers(shards.front(), summary);
  add_faults_of_shards(shards, summary);
  StoredRun run{options.out, nullptr, gather_rows(shards)};
  for (const Record& record : run.records) summary.add(record);
  limit_skips(shards, summary);
  const std::string gate_text = gate_builds(shards.front(), run.records, summary);
  run.manifest = merge_manifests(shards, summary, options.command);

  RunFiles files(run.path);
  if (!options.force) refuse_a_run_in(run.path, "--force to overwrite it");
  files.start(run.manifest, run.records, {.rows = options.force, .sheets = options.force});
  try {
    print_merged(run, options.format, gate_text + summary.text());
    files.finish(run.manifest, summary);
  } catch (const std::exception&) {
    files.abandon(run.manifest, "aborted", summary);
    throw;
  }
  return summary.has_passed() ? ExitCode::kPassed : ExitCode::kFailed;
}

}  // namespace opgauge
