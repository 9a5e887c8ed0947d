#pragma once

#include <filesystem>
#include <optional>

#include "report/benchmark_json.h"
#include "report/manifest.h"
#include "report/record_writer.h"

namespace opgauge {

// Throws InputError if the folder holds a run.
void require_no_run_in(const std::filesystem::path& folder);

// The files that a run leaves. Each row is on disk before the next case starts.
class RunFolder {
 public:
  // Without a path, a new folder under reports/. Any run in the folder is replaced.
  RunFolder(const std::optional<std::filesystem::path>& path, Manifest manifest);

  const std::filesystem::path& path() const { return path_; }

  void add(const Row& row);
  void finish(const std::string& status, const Summary& summary);

 private:
  std::filesystem::path path_;
  FileDescriptor lock_;
  Manifest manifest_;
  RecordWriter results_;
  BenchmarkJson benchmarks_;
};

}  // namespace opgauge
