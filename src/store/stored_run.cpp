#include "store/stored_run.h"

#include <fmt/format.h>

#include <array>

#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "formats/json.h"
#include "formats/text_file.h"
#include "store/manifest.h"
#include "store/record_reader.h"

namespace opgauge {
namespace {

constexpr size_t kMostManifestBytes = size_t{1} << 28;
constexpr size_t kMostResultBytes = size_t{1} << 32;

// So that whoever reads these keys may rely on their types.
void require_types(const Json& manifest) {
  const auto require = [](const Json& parent, const char* key, std::string_view type) {
    if (parent.contains(key) && parent[key].type_name() == type) return;
    throw ParseError(fmt::format("'{}' is missing, or is no {}", key, type));
  };
  require(manifest, "status", "string");
  require(manifest, "passed", "boolean");
  require(manifest, "cases", "number");
  require(manifest, "unmet_requirements", "array");
  require(manifest, "backends", "array");
  for (const Json& backend : manifest["backends"]) {
    require(backend, "name", "string");
    require(backend, "verdicts", "object");
    for (const auto& verdict : backend["verdicts"].items()) {
      require(backend["verdicts"], verdict.key().c_str(), "number");
    }
  }
}

Json parse_manifest(const std::string& text) {
  constexpr int kDeepest = 64;  // copying and printing JSON recurse
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > kDeepest) throw ParseError("this is not opgauge's run.json: it nests too deeply");
    return true;
  };
  Json manifest;
  try {
    manifest = Json::parse(text, limit_depth);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw ParseError("this is not whole JSON:" + printable(cause.substr(cause.find(']') + 1, 200)));
  }
  if (!manifest.contains("format_version") || !manifest["format_version"].is_number()) {
    throw ParseError("this is not opgauge's run.json: it has no format_version");
  }
  if (manifest["format_version"] > kFormatVersion) {
    throw ParseError(
        fmt::format("the run has format version {}, and this opgauge reads up to {}; "
                    "use a newer one",
                    manifest["format_version"].dump(), kFormatVersion));
  }
  require_types(manifest);
  return manifest;
}

double rows_accounted_for(const Json& manifest) {
  const Json& backends = manifest["backends"];
  // A soak counts passes that get no row.
  if (!manifest.value("soak_seconds", Json()).is_null()) {
    return manifest["cases"].get<double>() * static_cast<double>(backends.size());
  }
  double rows = 0;
  for (const Json& backend : backends) {
    for (const Json& count : backend["verdicts"]) rows += count.get<double>();
  }
  return rows;
}

}  // namespace

StoredRun read_run(const std::filesystem::path& path, const Encoding& encoding) {
  const auto read_records = [&](const std::string& file, CutRow cut_row) {
    return parse_records(read_text_file(file, kMostResultBytes, encoding), source_name(file),
                         cut_row);
  };
  std::error_code ignored;
  if (!std::filesystem::is_directory(path, ignored)) {
    // The rows alone would not show an unmet requirement, or that the run did not finish.
    const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
    if (path.filename() == kResultsFile && is_present(folder / kManifestFile)) {
      return read_run(folder, encoding);
    }
    return {path, nullptr, read_records(path, CutRow::kRefuse)};
  }
  const std::string results = path / kResultsFile;
  const std::string manifest = path / kManifestFile;
  if (!is_present(results)) {
    throw InputError({source_name(path)}, "this is not a run folder: it has no results.csv");
  }
  if (!is_present(manifest)) return {path, nullptr, read_records(results, CutRow::kRefuse)};

  StoredRun run{path, nullptr, {}};
  run.manifest = parse_at({source_name(manifest)}, [&] {
    return parse_manifest(read_text_file(manifest, kMostManifestBytes));
  });
  const auto status = run.manifest["status"].get<std::string>();
  // Only a run that was killed can have left half a row.
  run.records = read_records(results, status == "running" ? CutRow::kDrop : CutRow::kRefuse);
  const double expected = rows_accounted_for(run.manifest);
  if (status == "complete" && static_cast<double>(run.records.size()) < expected) {
    throw InputError({source_name(results)},
                     fmt::format("the file is truncated: it has {} rows, and run.json accounts "
                                 "for {:.0f}",
                                 run.records.size(), expected));
  }
  return run;
}

}  // namespace opgauge
