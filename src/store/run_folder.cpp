#include "store/run_folder.h"

#include <algorithm>

#include "base/files.h"
#include "formats/json.h"
#include "formats/text_file.h"
#include "store/host.h"
#include "store/record_reader.h"

namespace opgauge {
namespace {

std::filesystem::path make_dated_folder() {
  const std::string stem = "reports/" + utc_now("%Y%m%d-%H%M%S");
  std::filesystem::path path = stem;
  for (int copy = 2; !make_folder(path); ++copy) path = stem + "-" + std::to_string(copy);
  return path;
}

}  // namespace

void require_no_run_in(const std::filesystem::path& folder) {
  refuse_a_run_in(folder, "--resume to finish it or --force to overwrite it");
}

RunFolder::RunFolder(const std::optional<std::filesystem::path>& path, Manifest manifest,
                     EarlierRun earlier)
    : files_(path ? *path : make_dated_folder()), manifest_(std::move(manifest)) {
  manifest_.started = utc_now();
  if (earlier == EarlierRun::kRefuse) require_no_run_in(files_.folder());
  UserAdditions additions = earlier == EarlierRun::kResume ? read_earlier_run() : UserAdditions{};
  const bool replaces = earlier == EarlierRun::kReplace;
  const bool adds_to_a_run =
      holds_a_run(files_.folder()) &&
      earlier_.size() < manifest_.case_ids.size() * manifest_.backends.size();
  Summary so_far;
  add_earlier_unmet_requirements(so_far);
  files_.start(describe_run(manifest_, so_far), earlier_,
               {.rows = replaces, .sheets = replaces || adds_to_a_run}, std::move(additions));
}

UserAdditions RunFolder::read_earlier_run() {
  const std::string manifest = path() / kManifestFile;
  if (!is_present(manifest)) {
    refuse_a_run_in(path(), "--force in place of --resume, which needs run.json");
    return {};
  }
  std::vector<std::string> unmet = parse_at({source_name(manifest)}, [&] {
    return continue_manifest(manifest_, read_text_file(manifest, SIZE_MAX));
  });
  const std::string results = path() / kResultsFile;
  if (!is_present(results)) return {};
  UserAdditions additions;
  earlier_ = parse_records(read_text_file(results, SIZE_MAX), source_name(results), CutRow::kDrop,
                           &additions);
  const size_t rows_per_case = manifest_.backends.size();
  earlier_.erase(earlier_.end() - static_cast<ptrdiff_t>(earlier_.size() % rows_per_case),
                 earlier_.end());
  for (size_t i = 0; i < earlier_.size(); ++i) {
    if (i / rows_per_case >= manifest_.case_ids.size() ||
        earlier_[i]["case_id"] != manifest_.case_ids[i / rows_per_case] ||
        earlier_[i]["backend"] != manifest_.backends[i % rows_per_case].label) {
      throw InputError({source_name(results), static_cast<int>(i + 2)},
                       "cannot resume: this is not the row that the run has here");
    }
  }
  // A run with no rows was refused at its start, and that has just been looked at again.
  if (!earlier_.empty()) earlier_unmet_ = std::move(unmet);
  return additions;
}

void RunFolder::add_earlier_unmet_requirements(Summary& summary) const {
  for (const std::string& message : earlier_unmet_) {
    if (std::ranges::count(summary.unmet_requirements(), message) == 0) {
      summary.add_unmet_requirement(message);
    }
  }
}

void RunFolder::finish(const Summary& summary) {
  files_.finish(describe_run(manifest_, summary), summary);
}

void RunFolder::abandon(const std::string& status, const Summary& summary) {
  files_.abandon(describe_run(manifest_, summary), status, summary);
}

}  // namespace opgauge
