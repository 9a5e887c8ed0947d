#include "sweep/config.h"

#include <filesystem>

#include "base/text.h"
#include "base/text_file.h"

namespace opgauge {
namespace {

constexpr size_t kMaxConfigBytes = 16 << 20;

bool is_csv(const std::string& path, const std::string& text) {
  const std::string extension = lower(std::filesystem::path(path).extension().string());
  if (extension == ".csv" || extension == ".tsv") return true;
  if (extension == ".yaml" || extension == ".yml" || extension == ".json") return false;
  return has_csv_header(text);
}

}  // namespace

std::vector<Sweep> read_config(const std::string& path) {
  const std::string text = read_text_file(path, kMaxConfigBytes);
  const std::string source = source_name(path);
  std::vector<Sweep> sweeps =
      is_csv(path, text) ? read_csv_config(text, source) : read_yaml_config(text, source);
  if (sweeps.empty()) throw InputError({source, 1}, "the file holds no sweep");
  return sweeps;
}

}  // namespace opgauge
