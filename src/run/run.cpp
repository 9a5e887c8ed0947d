#include "run/run.h"

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "base/interrupt.h"
#include "base/log.h"
#include "base/text.h"
#include "report/listing.h"
#include "report/progress.h"
#include "report/run_folder.h"
#include "report/table.h"
#include "run/supervisor.h"

namespace opgauge {
namespace {

// The same library twice is a way to see the noise, so a repeated label is numbered.
std::vector<RemoteBackend> open_backends(const RunOptions& options) {
  std::vector<RemoteBackend> backends;
  for (BackendSpec spec : options.backends) {
    const std::string stem = spec.label;
    const auto is_taken = [&](const RemoteBackend& other) {
      return other.spec().label == spec.label;
    };
    for (int copy = 2; std::ranges::any_of(backends, is_taken); ++copy) {
      spec.label = stem + "#" + std::to_string(copy);
    }
    backends.emplace_back(std::move(spec), options.backend_options);
  }
  return backends;
}

Manifest make_manifest(const RunOptions& options, const Plan& plan,
                       const std::vector<RemoteBackend>& backends) {
  Manifest manifest{options.command, plan.cases.front().method.seed, std::ssize(plan.cases),
                    plan.left_out};
  for (const PlannedCase& planned : plan.cases) {
    if (planned.method.seed != manifest.seed) manifest.seed.reset();
  }
  for (const RemoteBackend& backend : backends) {
    manifest.backends.push_back(
        {backend.spec().label, backend.options().device, backend.threads(), backend.info()});
  }
  return manifest;
}

// Everything that the rows go to.
class Outputs {
 public:
  Outputs(const RunOptions& options, Manifest manifest) {
    if (options.out != "none") folder_.emplace(options.out, std::move(manifest));
    if (options.format != Format::kTable) {
      records_.emplace(OutputFile::standard_output(), options.format);
    }
  }

  const Summary& summary() const { return summary_; }
  bool prints_as_it_goes() const { return records_.has_value(); }

  void add_case(const std::vector<Row>& rows) {
    for (const Row& row : rows) {
      summary_.add(row);
      if (folder_) folder_->add(row);
    }
    if (!records_) return table_.add_case(rows);
    for (const Row& row : rows) records_->write(record_of(row));
  }

  void close_folder(const std::string& status) {
    if (folder_) folder_->finish(status, summary_);
  }

  void print() {
    std::string closing = summary_.text();
    if (folder_) closing += "\nreports: " + printable(folder_->path().string());
    if (records_) {
      records_->finish();
      return log_info(trim(closing));
    }
    OutputFile output = OutputFile::standard_output();
    const bool coloured = output.is_terminal() && std::getenv("NO_COLOR") == nullptr;
    output.write(table_.text(coloured) + "\n" + closing + "\n");
  }

 private:
  std::optional<RunFolder> folder_;
  std::optional<RecordWriter> records_;
  Table table_;
  Summary summary_;
};

void run_plan(const Plan& plan, std::vector<RemoteBackend>& backends, Outputs& outputs) {
  Progress progress(plan);
  for (const PlannedCase& planned : plan.cases) {
    progress.start_case(planned);
    const std::vector<Row> rows = run_case(planned, backends);
    const auto has_failed = [](const Row& row) { return is_failure(row.outcome.verdict); };
    progress.end_case(planned, std::ranges::any_of(rows, has_failed));
    if (outputs.prints_as_it_goes()) progress.hide();
    outputs.add_case(rows);
  }
}

// What has been measured is kept and shown as far as it can be; the first error is the one
// reported.
void salvage(Outputs& outputs, const std::string& status, bool prints) {
  try {
    outputs.close_folder(status);
  } catch (const UnusableError& error) {
    log_warning(error.what());
  }
  try {
    if (prints) outputs.print();
  } catch (const UnusableError& error) {
    log_warning(error.what());
  }
}

}  // namespace

ExitCode run(const RunOptions& options) {
  const Plan plan = make_plan(options.selection);
  if (options.out && options.out != "none" && !options.force) require_no_run_in(*options.out);
  if (!report_plan(plan)) return ExitCode::kFailed;

  defer_interrupts();
  std::vector<RemoteBackend> backends = open_backends(options);
  Outputs outputs(options, make_manifest(options, plan, backends));
  try {
    run_plan(plan, backends, outputs);
    outputs.close_folder("complete");
  } catch (const Interrupted& interruption) {
    salvage(outputs, "interrupted", interruption.signal != SIGPIPE);
    throw;
  } catch (const UnusableError&) {
    salvage(outputs, "aborted", true);
    throw;
  }
  outputs.print();
  return outputs.summary().exit_code();
}

}  // namespace opgauge
