#pragma once

#include <chrono>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>

#include "run/worker_process.h"

namespace opgauge {

struct BackendOptions {
  int device = 0;
  std::optional<int> threads;
  std::optional<Product> contract;
  bool allows_linked_ops = false;  // a named library may leave every operator to those it links to
  bool is_timed = true;
};

// A backend as the supervisor sees it: behind a worker, which is replaced when it is lost.
class RemoteBackend {
 public:
  // Throws UnusableError, as does ask() if a new worker cannot open the backend.
  RemoteBackend(BackendSpec spec, const BackendOptions& options);
  RemoteBackend(RemoteBackend&&) = default;
  RemoteBackend& operator=(RemoteBackend&&) = delete;
  ~RemoteBackend() { end_worker(); }

  const BackendSpec& spec() const { return spec_; }
  const BackendInfo& info() const { return info_; }
  const BackendFiles& files() const { return files_; }
  const BackendOptions& options() const { return options_; }

  // The threads that a backend on the host is given.
  int threads() const { return threads_; }

  // A request is tried once more in a fresh worker if it runs out of memory, or meets an inner
  // error after a failed call.
  Reply ask(const Request& request, double timeout_seconds, const Meanwhile& meanwhile = {});

  // Ends the worker once a new one costs little beside the time that it has served. A process has
  // its own luck with addresses, which moves a small case's time by up to a tenth.
  void renew_worker();

  // Shuts the backend down. The next request starts a fresh worker.
  void end_worker();

  // What went wrong at the first shutdown that did.
  const std::optional<std::string>& shutdown_fault() const { return shutdown_fault_; }

  // The ids of the cases that the worker of the latest request had checked before it, oldest first.
  const std::deque<std::string>& earlier_cases() const { return earlier_cases_; }

  // Whether a fresh worker would load the same library.
  bool has_changed_on_disk() const;

 private:
  using Clock = std::chrono::steady_clock;

  void start_worker();
  Reply ask_once(const Request& request, double timeout_seconds, const Meanwhile& meanwhile);

  BackendSpec spec_;
  BackendOptions options_;
  int threads_;
  BackendFiles files_;
  BackendInfo info_;
  std::map<std::string, std::filesystem::file_time_type>
      written_;  // when, for its operators' files
  std::unique_ptr<WorkerProcess> worker_;
  Clock::time_point renew_after_;
  std::optional<std::string> shutdown_fault_;
  std::deque<std::string> earlier_cases_;
  std::optional<std::string> latest_case_;
};

}  // namespace opgauge
