#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "report/html/page.h"
#include "report/run_printer.h"
#include "report/run_reports.h"
#include "store/stored_run.h"

namespace opgauge {
namespace {

PageTop top_of_run_page(const std::optional<Manifest>& manifest, const Summary& summary) {
  const std::vector<RunFault> faults = find_faults(manifest, summary);
  PageTop top{"opgauge run", faults.empty(), {}, {}, {}, describe_environment(manifest, summary)};
  for (const RunFault& fault : faults) top.errors.push_back(fault.message);
  for (const Summary::BackendTotals& backend : summary.backends()) {
    std::string line = fmt::format("{}: {}", backend.label, count_verdicts(backend.verdicts));
    if (backend.weak > 0) line += fmt::format(" ({} of the passes are weak)", backend.weak);
    if (backend.excused_failures > 0)
      line += fmt::format(" (the base has {} of the failures)", backend.excused_failures);
    top.summary.push_back(line);
  }
  if (manifest) top.warnings = stale_known_failures(*manifest);
  if (!manifest) {
    top.warnings.emplace_back("there is no run.json, so the verdict rests on these rows alone");
  }
  return top;
}

class RunPage : public RunReport {
 public:
  explicit RunPage(OutputFile file) : file_(std::move(file)) {}

  void add(const Record& record) override {
    constexpr size_t kBlockBytes = 1 << 16;
    RowCells cells = record.cells();
    // A tab, which no cell holds, replaces the case id, so that the command repeats the one above.
    std::string& replay = cells.at(Record::index_of("replay"));
    if (const std::string_view id = record["case_id"]; !id.empty())
      replay = replace_all(std::move(replay), id, "\t");
    unwritten_ += page_.row(std::move(cells));
    if (unwritten_.size() < kBlockBytes) return;
    file_.write(unwritten_);
    unwritten_.clear();
  }

  void finish(const std::optional<Manifest>& manifest, const Summary& summary) override {
    const std::string constants =
        fmt::format("const ULP_LIMITS = [{}];\n", fmt::join(kUlpBucketLimits, ", "));
    unwritten_ +=
        PageWriter::closing(top_of_run_page(manifest, summary),
                            {"run_failures.js", "run_matrix.js", "run_lines.js", "run_speed.js",
                             "run_errors.js", "run_backends.js", "run.js"},
                            constants);
    file_.write(unwritten_);
    file_.publish();
  }

 private:
  OutputFile file_;
  PageWriter page_;
  std::string unwritten_ = PageWriter::opening("opgauge run", record_columns());
};

}  // namespace

std::unique_ptr<RunReport> make_run_page(OutputFile file) {
  return std::make_unique<RunPage>(std::move(file));
}

}  // namespace opgauge
