#include "store/shards.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "model/shard.h"
#include "store/latest.h"
#include "store/same_run.h"

namespace opgauge {
namespace {

void require_a_finished_shard(const StoredRun& run) {
  const auto require = [&](bool holds, const std::string& cause) {
    if (!holds) throw InputError({run.name()}, cause);
  };
  require(run.manifest.has_value(), "there is no run.json to say which shard this is");
  const Manifest& manifest = *run.manifest;
  require(manifest.shard.has_value(), "this run was not made with --shard");
  const Manifest::ShardOfSweep& shard = *manifest.shard;
  for (const auto& [key, number] : {std::pair{"index", shard.index},
                                    {"count", shard.count},
                                    {"sweep_cases", shard.sweep_cases}}) {
    require(number > 0 && number <= size_t{kMaxCombinations},
            fmt::format("run.json has no valid shard.{}", key));
  }
  require(shard.index <= shard.count, "run.json has no valid shard.index");
  require(!manifest.backends.empty(), "run.json names no backend");
  const std::vector<std::string>& unmet = manifest.unmet_requirements;
  require(manifest.status == kComplete,
          printable(fmt::format("the shard did not finish: its status is '{}'; {}", manifest.status,
                                unmet.empty() ? "finish it with --resume" : unmet.front())));
}

void require_each_once(const std::vector<StoredRun>& sorted) {
  constexpr size_t kMostNamed = 20;
  const size_t count = sorted.front().manifest->shard->count;
  std::vector<bool> is_here(count + 1);
  for (size_t i = 0; i < sorted.size(); ++i) {
    const size_t index = sorted[i].manifest->shard->index;
    if (is_here[index]) {
      throw InputError({sorted[i].name()}, fmt::format("shard {}/{} is repeated: it is also in {}",
                                                       index, count, sorted[i - 1].name()));
    }
    is_here[index] = true;
  }
  std::vector<std::string> missing;
  for (size_t index = 1; index <= count && missing.size() < kMostNamed; ++index) {
    if (!is_here[index]) missing.push_back(fmt::format("{}/{}", index, count));
  }
  if (missing.empty()) return;
  throw InputError({"command line"},
                   fmt::format("missing {} of {} shards: {}", count - sorted.size(), count,
                               join(missing, ", ")));
}

// The rows of the whole plan come in its order, and the rows that a soak has added follow them.
std::vector<Record> gather_rows(std::vector<StoredRun>& shards) {
  const size_t rows_per_case = shards.front().manifest->backends.size();
  const size_t cases = shards.front().manifest->shard->sweep_cases;
  std::vector<size_t> taken(shards.size());
  std::vector<Record> rows;
  for (size_t place = 0; place < cases * rows_per_case; ++place) {
    const size_t i = shard_of(place / rows_per_case, shards.size()) - 1;
    if (taken[i] == shards[i].records.size()) {
      throw InputError({shards[i].name()}, "it has fewer rows than its share of the sweep");
    }
    const Record& row = rows.emplace_back(std::move(shards[i].records[taken[i]++]));
    if (row["backend"] != printable(shards[i].manifest->backends[place % rows_per_case].name) ||
        row["case_id"] != rows[place - place % rows_per_case]["case_id"]) {
      throw InputError({shards[i].name()},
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

void add_shard(Manifest& whole, const StoredRun& shard) {
  const Manifest& part = *shard.manifest;
  whole.merged_from.push_back({shard.name(), part.command, part.host});
  whole.operators.insert(part.operators.begin(), part.operators.end());
  whole.tags.insert(part.tags.begin(), part.tags.end());
  if (whole.baseline) {
    whole.baseline->turns += part.baseline.value().turns;
    for (const std::string& message : part.baseline.value().regressions)
      whole.baseline->regressions.push_back(
          fmt::format("shard {}: {}", part.shard->index, message));
  }
  if (part.seed != whole.seed) whole.seed.reset();
  whole.started = std::min(whole.started, part.started);
  whole.finished = std::max(whole.finished, part.finished);
  for (size_t i = 0; i < part.backends.size(); ++i) {
    std::vector<Manifest::Library>& libraries = whole.backends[i].libraries;
    for (const Manifest::Library& library : part.backends[i].libraries) {
      if (library.is_late &&
          std::ranges::count(libraries, library.sha256, &Manifest::Library::sha256) == 0)
        libraries.push_back(library);
    }
    auto& counts = whole.backends[i].verdicts.counts;
    std::ranges::transform(counts, part.backends[i].verdicts.counts, counts.begin(), std::plus());
  }
  // What fails a shard as a whole also fails the merged run.
  const std::vector<std::string>& unmet = part.unmet_requirements;
  for (const std::string& message : unmet.empty() ? faults_beyond_rows(shard) : unmet) {
    whole.unmet_requirements.push_back(
        fmt::format("shard {}: {}", part.shard->index, printable(message)));
  }
}

}  // namespace

std::vector<StoredRun> read_shards(const std::vector<std::string>& paths,
                                   const Encoding& encoding) {
  std::vector<StoredRun> shards;
  for (const std::string& path : without_latest(paths)) {
    const StoredRun& shard = shards.emplace_back(read_run(path, encoding));
    require_a_finished_shard(shard);
    const auto difference =
        first_difference(*shards.front().manifest, *shard.manifest, SameRunFor::kMerge);
    if (!difference) continue;
    throw InputError(
        {shard.name()},
        fmt::format("it does not go with {}: {} differs ({} against {})", shards.front().name(),
                    difference->aspect, quote(difference->second), quote(difference->first)));
  }
  if (const auto change = changed_sources(shards)) throw InputError({"command line"}, *change);
  std::ranges::stable_sort(shards, {},
                           [](const StoredRun& run) { return run.manifest->shard->index; });
  require_each_once(shards);
  return shards;
}

StoredRun join_shards(std::vector<StoredRun> shards) {
  // The shards have libraries with the same hashes, so the first one's paths stand for all.
  Manifest whole = shards.front().manifest.value();
  const Manifest::ShardOfSweep sweep = std::exchange(whole.shard, std::nullopt).value();
  whole.cases = sweep.sweep_cases;
  whole.plan_hash = sweep.sweep_hash;
  whole.unmet_requirements.clear();
  if (whole.regressions) whole.regressions->clear();
  if (whole.baseline)
    whole.baseline = {whole.baseline->path, whole.baseline->id, whole.baseline->dropped};
  for (Manifest::Backend& backend : whole.backends) backend.verdicts = {};
  std::vector<Record> turns;
  for (StoredRun& shard : shards) {
    add_shard(whole, shard);
    std::ranges::move(shard.turns, std::back_inserter(turns));
  }

  std::vector<Record> rows = gather_rows(shards);
  // The limit on skips holds for all shards together.
  const Summary summary(rows);
  for (size_t i = 0; i < summary.backends().size(); ++i) {
    const Summary::BackendTotals& backend = summary.backends()[i];
    const int64_t skips = backend.verdicts[Verdict::kSkipped];
    if (!sweep.max_skips || skips <= *sweep.max_skips || whole.gate.is_only_a_base(i)) continue;
    whole.unmet_requirements.push_back(
        fmt::format("require.max_skips is {}, but found {} on backend {}", *sweep.max_skips, skips,
                    backend.label));
  }
  return {"", std::move(whole), std::move(rows), std::move(turns)};
}

}  // namespace opgauge
