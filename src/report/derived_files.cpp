#include "report/derived_files.h"

#include "base/files.h"

namespace opgauge {

DerivedFiles::DerivedFiles(const std::filesystem::path& folder, bool has_several_backends)
    : benchmarks_(OutputFile::draft(folder / kBenchmarkFile), has_several_backends),
      junit_(OutputFile::draft(folder / kJunitFile)),
      page_(OutputFile::draft(folder / kPageFile)) {}

void DerivedFiles::add(const Record& record) {
  benchmarks_.add(record);
  junit_.add(record);
  page_.add(record);
}

void DerivedFiles::finish(const nlohmann::ordered_json& manifest, const Summary& summary) {
  junit_.finish(manifest, summary);
  benchmarks_.finish(manifest);
  page_.finish(manifest, summary);
}

void remove_derived_files(const std::filesystem::path& folder) {
  for (const char* name : {kBenchmarkFile, kJunitFile, kPageFile}) {
    remove_file(folder / name);
  }
}

}  // namespace opgauge
