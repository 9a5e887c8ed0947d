#include "config/config.h"

#include <filesystem>

#include "base/files.h"
#include "base/installation.h"
#include "base/text.h"
#include "config/import/readers.h"
#include "config/init/init.h"

namespace opgauge {
namespace {

constexpr size_t kMaxConfigBytes = 16 << 20;

std::string extension_of(const std::string& path) {
  return lower(std::filesystem::path(path).extension().string());
}

bool is_named_as_yaml(const std::string& path) {
  const std::string extension = extension_of(path);
  return extension == ".yaml" || extension == ".yml" || extension == ".json";
}

bool is_csv(const std::string& path, const std::string& text) {
  const std::string extension = extension_of(path);
  if (extension == ".csv" || extension == ".tsv") return true;
  return !is_named_as_yaml(path) && find_config_header(text);
}

// A remark in a config may speak of TTK's columns, so the first header in the file decides.
std::optional<CsvHeader> header_if_ttk(const std::string& path, const std::string& text) {
  std::optional<CsvHeader> header = is_named_as_yaml(path) ? std::nullopt : find_ttk_header(text);
  if (!header) return std::nullopt;
  const std::optional<CsvHeader> ours = find_config_header(text);
  return ours && ours->line < header->line ? std::nullopt : header;
}

}  // namespace

ConfigFile load_config(const std::string& path, const Encoding& encoding, Catalogue& catalogue) {
  if (const auto of_dump = std::filesystem::path(path) / kDumpConfig;
      !path.empty() && is_present(of_dump))
    return load_config(of_dump, {}, catalogue);
  ConfigFile file{
      path, read_text_file(path, kMaxConfigBytes, is_shipped_config(path) ? Encoding() : encoding)};
  // This quick look spares most configs another parse.
  const std::string text = lower(file.text);
  const bool may_define = text.find("operators") != std::string::npos;
  const bool may_excuse = text.find("failures") != std::string::npos;
  if (!(may_define || may_excuse) || is_csv(path, file.text) || header_if_ttk(path, file.text) ||
      is_atk(file.text, source_name(path))) {
    return file;
  }
  if (may_define) file.declared = catalogue.load(file.text, path);
  if (may_excuse) file.known_failures = known_failures_in(file.text, source_name(path));
  return file;
}

std::vector<const Op*> load_operators(const std::string& path, const Encoding& encoding,
                                      Catalogue& catalogue) {
  const bool is_a_header = extension_of(path) == ".h" || std::filesystem::is_directory(path);
  std::vector<const Op*> declared =
      is_a_header ? catalogue.load(first_config({.path = path, .encoding = encoding}), path)
                  : load_config(path, encoding, catalogue).declared;
  if (declared.empty())
    throw InputError({source_name(path), 1}, "the file defines nothing under 'operators'");
  return declared;
}

std::vector<ImportedRow> read_config(const ConfigFile& file, const Keys& keys, uint64_t seed,
                                     const SweepVisitor& visit) {
  const std::string& path = file.path;
  const std::string& text = file.text;
  const std::string source = source_name(path);
  const std::optional<CsvHeader> ttk_header = header_if_ttk(path, text);
  const bool is_table = is_csv(path, text);
  if (ttk_header || (!is_table && is_atk(text, source))) {
    Importer importer(keys.catalogue(), seed);
    ttk_header ? read_ttk(text, *ttk_header, source, importer) : read_atk(text, source, importer);
    std::vector<ImportedRow> rows = std::move(importer).finish();
    if (rows.empty()) throw InputError({source, 1}, "the file holds no case");
    return rows;
  }
  bool is_empty = true;
  (is_table ? read_csv_config : read_yaml_config)(text, source, keys, [&](Sweep sweep) {
    is_empty = false;
    visit(std::move(sweep));
  });
  if (is_empty && !file.known_failures) throw InputError({source, 1}, "the file holds no sweep");
  return {};
}

}  // namespace opgauge
