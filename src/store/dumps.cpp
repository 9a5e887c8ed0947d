#include "store/dumps.h"

#include <unistd.h>

#include "base/files.h"
#include "formats/text_file.h"
#include "ops/op.h"
#include "store/record_reader.h"
#include "store/stored_run.h"

namespace opgauge {
namespace {

// None, if the file is too damaged to say what is ours.
std::vector<Record> readable_records(const std::string& path) {
  try {
    return parse_records(read_text_file(path, SIZE_MAX), source_name(path), CutRow::kDrop);
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

void remove_dumps(const std::filesystem::path& run_folder) {
  const std::filesystem::path dumps = run_folder / kDumpFolder;
  if (!is_present(dumps)) return;
  for (const Record& record : readable_records(run_folder / kResultsFile)) {
    // The run may have been moved, and a merged run names its shards' dumps.
    const std::filesystem::path name = std::filesystem::path(record["dump"]).filename();
    const Op* op = find_op(record["op"]);
    std::error_code ignored;
    if (name.empty() || name == "." || name == ".." || op == nullptr ||
        !std::filesystem::is_directory(std::filesystem::symlink_status(dumps / name, ignored))) {
      continue;
    }
    for (const Argument& argument : op->arguments) {
      if (argument.is_read()) remove_file(dumps / name / (argument.name + ".npy"));
    }
    for (const char* file : {"result.npy", "golden.npy"}) remove_file(dumps / name / file);
    if (rmdir((dumps / name).c_str()) == 0) rmdir(dumps.c_str());
  }
}

}  // namespace opgauge
