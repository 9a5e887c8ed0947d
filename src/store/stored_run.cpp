#include "store/stored_run.h"

#include <fmt/format.h>

#include <fstream>

#include "base/files.h"
#include "base/text.h"
#include "formats/json_optional.h"
#include "store/record_reader.h"

namespace opgauge {
namespace {

constexpr size_t kMostManifestBytes = size_t{1} << 28;
constexpr size_t kMostResultBytes = size_t{1} << 32;

double rows_accounted_for(const Manifest& manifest) {
  // A soak counts passes that get no row.
  if (manifest.soak_seconds) return double(manifest.cases) * double(manifest.backends.size());
  double rows = 0;
  for (const Manifest::Backend& backend : manifest.backends) {
    for (const int64_t count : backend.verdicts.counts) rows += double(count);
  }
  return rows;
}

// Each value fills the {} of its pattern. A pattern without a value is left out.
std::string phrases(std::initializer_list<std::pair<const char*, Json>> parts) {
  std::vector<std::string> texts;
  for (const auto& [pattern, value] : parts) {
    const std::string text = value_text(value);
    if (!text.empty()) texts.push_back(replace_all(pattern, "{}", text));
  }
  return join(texts, ", ");
}

// A merged run has a host for each shard.
std::string describe_hosts(const Manifest& manifest) {
  std::set<std::string> lines;
  const auto add = [&](const Manifest::Host& host) {
    lines.insert(phrases({{"{}", host.name},
                          {"{}", host.processor},
                          {"{} cores", host.cores},
                          {"{}", host.system}}));
  };
  add(manifest.host);
  for (const Manifest::MergedShard& shard : manifest.merged_from) add(shard.host);
  return join({lines.begin(), lines.end()}, "\n");
}

std::string describe_backend(const Manifest::Backend& backend) {
  std::string text = phrases({{"{}", backend.device.name},
                              {"device {}", backend.device.index},
                              {"contract {}", backend.contract}});
  if (backend.threads > 0) text += fmt::format(", threads {}", backend.threads);
  for (const auto& [package, version] : backend.versions)
    text += fmt::format(", {} {}", printable(package), printable(version));
  for (const Manifest::Library& library : backend.operator_libraries())
    text += "\n" + phrases({{"{}", library.path}, {"SHA-256 {}", library.sha256}});
  return text;
}

}  // namespace

StoredRun read_run(const std::filesystem::path& path, const Encoding& encoding) {
  const auto read_records = [&](const std::string& file, CutRow cut_row) {
    return parse_records(read_text_file(file, kMostResultBytes, encoding), source_name(file),
                         cut_row);
  };
  if (path.empty()) throw InputError({"command line"}, "the name of a run is empty");
  std::error_code ignored;
  if (!std::filesystem::is_directory(path, ignored)) {
    // The rows alone would not show an unmet requirement, or that the run did not finish.
    const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
    if (path.filename() == kResultsFile && is_present(folder / kManifestFile)) {
      return read_run(folder, encoding);
    }
    return {path, std::nullopt, read_records(path, CutRow::kRefuse)};
  }
  const std::string results = path / kResultsFile;
  const std::string json = path / kManifestFile;
  if (!is_present(results)) {
    throw InputError({source_name(path)}, "this is not a run folder: it has no results.csv");
  }
  if (!is_present(json)) return {path, std::nullopt, read_records(results, CutRow::kRefuse)};

  const Manifest manifest = parse_at({source_name(json)}, [&] {
    return parse_manifest(read_text_file(json, kMostManifestBytes));
  });
  // Only a run that was killed can have left half a row.
  const CutRow cut_row = manifest.status == kRunning ? CutRow::kDrop : CutRow::kRefuse;
  StoredRun run{path, manifest, read_records(results, cut_row)};
  if (manifest.baseline && is_present(path / kTurnsFile))
    run.turns = read_records(path / kTurnsFile, CutRow::kRefuse);
  const double expected = rows_accounted_for(manifest);
  if (manifest.status == kComplete && static_cast<double>(run.records.size()) < expected) {
    throw InputError({source_name(results)},
                     fmt::format("the file is truncated: it has {} rows, and run.json accounts "
                                 "for {:.0f}",
                                 run.records.size(), expected));
  }
  return run;
}

void recover_cpu(StoredRun& run) {
  if (!run.manifest || !run.manifest->host.cpu.empty() || run.manifest->host == Manifest::Host())
    return;
  const auto is_wanted = [](int depth, Json::parse_event_t event, const Json& value) {
    constexpr int kDeepest = 4;
    return depth <= kDeepest &&
           (depth != 1 || event != Json::parse_event_t::key || value == "context");
  };
  const Json file = Json::parse(std::ifstream(run.path / kBenchmarkFile), is_wanted, false);
  const Json context = file.contains("context") ? file["context"] : Json();
  if (context.is_object() && value_text(context.value("date", Json())) == run.manifest->started)
    run.manifest->host.cpu = context;
}

std::vector<std::string> faults_beyond_rows(const StoredRun& run) {
  using enum RunFault::Kind;
  std::vector<std::string> messages;
  for (const RunFault& fault : find_faults(run.manifest, Summary(run.records))) {
    if (fault.kind == kUnfinished) {
      messages.push_back(fmt::format("{} did not finish: its status is '{}'", run.name(),
                                     printable(run.manifest->status)));
    } else if (fault.kind == kUnmet) {
      messages.push_back(run.name() + " has an " + fault.message);
    } else if (fault.kind == kUnexplained) {
      messages.push_back("the run.json of " + run.name() + " says that it failed, but no row does");
    }
  }
  return messages;
}

std::string tags_text(const Manifest& manifest) {
  std::vector<std::string> pairs;
  pairs.reserve(manifest.tags.size());
  for (const auto& [key, value] : manifest.tags) pairs.push_back(fmt::format("{}={}", key, value));
  return printable(join(pairs, " "));
}

Facts describe_environment(const std::optional<Manifest>& manifest, const Summary& summary) {
  Facts facts;
  if (!manifest) {
    for (const Summary::BackendTotals& backend : summary.backends())
      facts.emplace_back("Backend " + backend.label, backend.device);
    return facts;
  }
  const Manifest& run = *manifest;
  std::vector<std::string> command = run.command;
  std::ranges::transform(command, command.begin(), printable);
  facts = {{"Command", shell_command(command)},
           {"Tags", tags_text(run)},
           {"Baseline", run.baseline ? printable(run.baseline->path) : ""},
           {"Time", phrases({{"started {}", run.started}, {"ended {}", run.finished}})},
           {"Sweep", phrases({{"{} cases", run.cases},
                              {"seed {}", run.seed},
                              {"soaked for {} s", run.soak_seconds},
                              {"opgauge {}", run.tool_version}})},
           {"Shard", run.shard ? fmt::format("{}/{}", run.shard->index, run.shard->count) : ""},
           {"Host", describe_hosts(run)}};
  for (const Manifest::Backend& backend : run.backends)
    facts.emplace_back("Backend " + printable(backend.name), describe_backend(backend));
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  return facts;
}

}  // namespace opgauge
