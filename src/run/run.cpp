#include "run/run.h"

#include <algorithm>

#include <csignal>

#include "base/interrupt.h"

#include "report/listing.h"
#include "report/progress.h"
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

void check_requirements(const Plan& plan, const std::vector<RemoteBackend>& backends,
                        Summary& summary) {
  for (const RemoteBackend& backend : backends) {
    for (const std::string& message : plan.requirements.unmet_by(backend.info())) {
      summary.add_unmet_requirement(message + " on backend " + backend.spec().label);
    }
  }
}

Manifest make_manifest(const RunOptions& options, const Plan& plan,
                       const std::vector<RemoteBackend>& backends) {
  Manifest manifest{
      options.command,     plan.cases.front().method.seed, {}, plan.left_out, fingerprint(plan),
      options.soak_seconds};
  for (const PlannedCase& planned : plan.cases) {
    manifest.case_ids.emplace_back(planned.id);
    if (planned.method.seed != manifest.seed) manifest.seed.reset();
  }
  for (const RemoteBackend& backend : backends) {
    BackendRecord record{backend.spec().label, backend.options().device, backend.threads(),
                         backend.info()};
    if (options.output.has_folder()) record.libraries = record_libraries(backend.info());
    manifest.backends.push_back(std::move(record));
  }
  return manifest;
}

class Runner {
 public:
  Runner(const Plan& plan, Supervisor supervisor, Outputs& outputs)
      : plan_(plan), supervisor_(std::move(supervisor)), outputs_(outputs) {}

  void run_plan() {
    const auto remaining = std::span(plan_.cases).subspan(outputs_.resumed_cases());
    progress_.expect(remaining);
    for (const PlannedCase& planned : remaining) {
      progress_.start_case(planned);
      keep(supervisor_.run_case(planned));
    }
    Summary& summary = outputs_.summary();
    for (const Summary::BackendTotals& backend : summary.backends()) {
      const int64_t skips = backend.count(Verdict::kSkipped);
      for (const std::string& message : plan_.requirements.unmet_by_skips(skips)) {
        summary.add_unmet_requirement(message + " on backend " + backend.label);
      }
    }
  }

  // Checks the plan again and again, with the next seed each time. A night of this is hundreds of
  // millions of cases, so those that pass are counted and only failures get rows.
  void soak_until(double seconds_from_start) {
    for (uint64_t pass = 1;; ++pass) {
      for (PlannedCase planned : plan_.cases) {
        const double left = seconds_from_start - progress_.elapsed_seconds();
        if (left <= 0) return;
        planned.method.seed = (planned.method.seed + pass) & INT64_MAX;
        planned.method.mode = Mode::kCheck;
        progress_.start_soak_case(planned, pass + 1, left);
        std::vector<Record> records = supervisor_.run_case(planned, true);
        std::erase_if(records, [&](const Record& record) {
          if (record.verdict() == Verdict::kPass) outputs_.summary().add(record);
          return !is_failure(record.verdict());
        });
        keep(records);
      }
    }
  }

 private:
  void keep(const std::vector<Record>& records) {
    const auto has_failed = [](const Record& record) { return is_failure(record.verdict()); };
    if (std::ranges::any_of(records, has_failed)) progress_.count_failure();
    if (outputs_.prints_as_it_goes() && !records.empty()) progress_.hide();
    outputs_.add_case(records);
    supervisor_.require_live_devices();
  }

  const Plan& plan_;
  Supervisor supervisor_;
  Outputs& outputs_;
  Progress progress_;
};

}  // namespace

ExitCode run(const RunOptions& options) {
  const OutputOptions& output = options.output;
  const Plan plan = make_plan(options.selection);
  if (output.out && output.has_folder() && !output.force && !output.resume) {
    require_no_run_in(*output.out);
  }
  if (!report_plan(plan)) return ExitCode::kFailed;

  defer_interrupts();
  std::vector<RemoteBackend> backends = open_backends(options);

  Outputs outputs(output, make_manifest(options, plan, backends));
  check_requirements(plan, backends, outputs.summary());
  if (!outputs.summary().unmet_requirements().empty()) {
    outputs.salvage("aborted", true);
    return ExitCode::kFailed;
  }
  DumpOptions dump{.folder = std::nullopt,
                   .passes_too = plan.cases.size() == 1 && !options.soak_seconds};
  if (options.dump) dump.folder = outputs.folder()->dump_path();
  try {
    Runner runner(plan, Supervisor(backends, dump, options.shrink), outputs);
    runner.run_plan();
    if (options.soak_seconds) runner.soak_until(*options.soak_seconds);
  } catch (const Interrupted& interruption) {
    outputs.salvage("interrupted", interruption.signal != SIGPIPE);
    throw;
  } catch (const UnusableError&) {
    outputs.salvage("aborted", true);
    throw;
  }
  outputs.finish();
  return outputs.summary().has_passed() ? ExitCode::kPassed : ExitCode::kFailed;
}

}  // namespace opgauge
