#include "report/html/run_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/plural.h"
#include "base/text.h"
#include "report/run_facts.h"

namespace opgauge {

RunPage::RunPage(OutputFile file) : file_(std::move(file)) {
  std::vector<ComparisonTable::Column> shown;
  for (const Column& column : columns()) {
    shown.push_back({std::string(column.name), column.type == Column::Type::kNumber});
  }
  unwritten_ = page_opening("opgauge run", shown);
}

void RunPage::add(const Record& record) {
  constexpr size_t kBlockBytes = 1 << 16;
  std::vector<std::string> cells = record.cells();
  // With a tab, which no cell holds, in place of its case id, a command repeats the one above.
  std::string& replay = cells.at(&record["replay"] - record.cells().data());
  if (const std::string& id = record["case_id"]; !id.empty())
    replay = replace_all(std::move(replay), id, "\t");
  unwritten_ += rows_.encode(std::move(cells));
  if (unwritten_.size() < kBlockBytes) return;
  file_.write(unwritten_);
  unwritten_.clear();
}

void RunPage::finish(const nlohmann::ordered_json& manifest, const Summary& summary) {
  PageTop top{"opgauge run", false, {}, {}, {}, describe_environment(manifest, summary)};
  for (const RunCheck& check : check_run(manifest, summary)) {
    top.errors.insert(top.errors.end(), check.errors.begin(), check.errors.end());
  }
  if (const int64_t failures = count_failures(summary); failures > 0) {
    top.errors.push_back(counted(failures, "case") + " failed");
  }
  top.passed = top.errors.empty();
  for (const Summary::BackendTotals& backend : summary.backends()) {
    std::vector<std::string> counts;
    for (size_t i = 0; i < backend.verdicts.size(); ++i) {
      if (backend.verdicts[i] == 0) continue;
      counts.push_back(fmt::format("{} {}", backend.verdicts[i], kVerdictNames.names[i]));
    }
    std::string line = fmt::format("{}: {}", backend.label, join(counts, ", "));
    if (backend.weak > 0) line += fmt::format(" ({} of the passes are weak)", backend.weak);
    top.summary.push_back(line);
  }
  if (manifest.is_null()) {
    top.warnings.emplace_back("there is no run.json, so the verdict rests on these rows alone");
  }
  const std::string code =
      fmt::format("const ULP_LIMITS = [{}];\n{}", fmt::join(kUlpBucketLimits, ", "),
                  page_scripts({"run_failures.js", "run_matrix.js", "run_bandwidth.js",
                                "run_errors.js", "run_backends.js", "run.js"}));
  file_.write(unwritten_ + page_closing(top, code));
  file_.publish();
}

}  // namespace opgauge
