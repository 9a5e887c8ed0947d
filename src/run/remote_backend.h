#pragma once

#include <chrono>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ops/catalogue.h"
#include "python/python_runner.h"
#include "run/locate.h"
#include "run/worker_process.h"

namespace opgauge {

struct BackendOptions {
  int device = 0;
  std::optional<int> threads{};
  std::optional<Product> contract{};
  // A named library may leave every operator to the libraries that it links to.
  bool allows_linked_ops = false;
  bool is_timed = true;
  // This replaces LD_LIBRARY_PATH in the worker.
  std::optional<std::string> library_path{};
  // The worker runs under this command, such as a debugger.
  std::string wrapper{};
  // The backends of a run share one Python process.
  std::shared_ptr<PythonRunner> python = std::make_shared<PythonRunner>(std::nullopt);
};

struct Devices {
  bool is_all = false;
  std::vector<int> listed{0};
};

// A backend cannot be found or opened.
struct BackendError : UnusableError {
  BackendError(const std::string& backend, std::string why)
      : UnusableError("backend " + backend + ": " + why), label(backend), cause(std::move(why)) {}

  std::string label;
  std::string cause;
};

// This is a backend as the supervisor sees it. It sits behind a worker, which is replaced when it
// is lost.
class RemoteBackend {
 public:
  // This throws BackendError, and so does ask() if a new worker cannot open the backend.
  RemoteBackend(BackendSpec spec, const BackendOptions& options, const Catalogue& catalogue,
                WorkerStarter starter = nullptr);
  RemoteBackend(RemoteBackend&&) = default;
  RemoteBackend& operator=(RemoteBackend&&) = delete;
  ~RemoteBackend() { end_worker(); }

  const BackendSpec& spec() const { return spec_; }
  const BackendInfo& info() const { return info_; }
  const BackendFiles& files() const { return files_; }
  const BackendOptions& options() const { return options_; }
  const Catalogue& catalogue() const { return catalogue_; }
  // This is the real path of the library that the backend was opened by. An install has none.
  std::string opened_library() const;
  // These are the libraries that any worker had loaded by the end of a timed round.
  const std::set<std::string>& used_libraries() const { return used_libraries_; }
  // A backend on the host is given this many threads.
  int threads() const { return threads_; }

  // A task is tried once more in a fresh worker if it runs out of memory, or if it meets an inner
  // error after a failed call.
  Reply ask(const PackedCase& packed, const CaseTask& task, double timeout_seconds,
            const PythonResults& python = {});

  // A task that the worker cannot carry out throws UnusableError.
  CardReport ask(const CardTask& task, double timeout_seconds);

  // This ends the worker once a new worker costs little beside the time that this one has served.
  // Each process has its own luck with addresses, which moves a small case's time by up to a tenth.
  void renew_worker();
  // This shuts the backend down. The next request starts a fresh worker.
  void end_worker();
  // This tells what went wrong in the first shutdown that failed.
  const OptionalError& shutdown_fault() const { return shutdown_fault_; }

  // The worker of the latest request had checked these cases before it. The oldest comes first.
  const std::deque<PackedCase>& earlier_cases() const { return earlier_cases_; }
  // If this is true, a fresh worker would load another library.
  bool has_changed_on_disk() const;
  // This throws BackendError.
  void require_unchanged_on_disk() const;

 private:
  using Clock = std::chrono::steady_clock;

  void start_worker();
  Reply ask_once(const PackedCase& packed, const CaseTask& task, double timeout_seconds,
                 const PythonResults& python);

  BackendSpec spec_;
  BackendOptions options_;
  const Catalogue& catalogue_;
  WorkerStarter starter_;
  int threads_;
  BackendFiles files_;
  BackendInfo info_;
  std::set<std::string> used_libraries_;
  std::map<std::string, std::filesystem::file_time_type> write_times_;
  std::unique_ptr<WorkerLink> worker_;
  Clock::time_point renew_after_;
  OptionalError shutdown_fault_;
  std::set<const Op*> ops_in_worker_;
  std::deque<PackedCase> earlier_cases_;
  std::optional<PackedCase> latest_case_;
};

// These two throw BackendError. No device is opened, and a runtime that cannot count them has one.
BackendFiles files_of(const BackendSpec& spec);
uint32_t count_devices(const BackendFiles& files, const std::string& label);

// With all devices or several, each backend is opened once for each card, and labelled LABEL:N.
std::vector<RemoteBackend> open_backends(const std::vector<BackendSpec>& specs,
                                         const BackendOptions& options, const Catalogue& catalogue,
                                         const Devices& devices);

}  // namespace opgauge
