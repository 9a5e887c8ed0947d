#include "run/remote_backend.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/errors.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/text.h"

namespace opgauge {
namespace {

int default_threads() {
  const char* setting = std::getenv("OMP_NUM_THREADS");
  const long threads = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
  return static_cast<int>(threads > 0 ? threads : available_cores());
}

std::filesystem::file_time_type time_written(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::last_write_time(path, ignored);
}

}  // namespace

RemoteBackend::RemoteBackend(BackendSpec spec, const BackendOptions& options)
    : spec_(std::move(spec)),
      options_(options),
      threads_(options.threads.value_or(default_threads())) {
  try {
    files_ = locate(spec_);
  } catch (const UnusableError& error) {
    throw UnusableError("backend " + spec_.label + ": " + error.what());
  }
  files_.environment["OMP_NUM_THREADS"] = std::to_string(threads_);
  // LLVM's and Intel's OpenMP threads spin for 200 ms, on cores that the next worker needs.
  if (std::getenv("KMP_BLOCKTIME") == nullptr) files_.environment["KMP_BLOCKTIME"] = "1";
  // GNU's spin for milliseconds. That helps the next timed launch, but slows a check by a third.
  if (!options.is_timed && std::getenv("GOMP_SPINCOUNT") == nullptr) {
    files_.environment["GOMP_SPINCOUNT"] = "1000";
  }
  // AddressSanitizer holds back 256 MiB of freed memory, which would look like a leak.
  const char* sanitizer = std::getenv("ASAN_OPTIONS");
  files_.environment["ASAN_OPTIONS"] =
      std::string("quarantine_size_mb=1:") + (sanitizer != nullptr ? sanitizer : "");
  for (const std::string& path : files_.operators) written_[path] = time_written(path);
  start_worker();
  for (const std::string& warning : info_.warnings) log_warning(printable(warning));
  for (const auto& [symbol, path] : info_.entry_points)
    written_.try_emplace(path, time_written(path));
}

bool RemoteBackend::has_changed_on_disk() const {
  return std::ranges::any_of(
      written_, [](const auto& file) { return time_written(file.first) != file.second; });
}

void RemoteBackend::renew_worker() {
  if (Clock::now() > renew_after_ && !has_changed_on_disk()) end_worker();
}

void RemoteBackend::end_worker() {
  // A shutdown that hangs is worth waiting for only once.
  if (worker_ && !shutdown_fault_) shutdown_fault_ = worker_->shut_down();
  worker_.reset();
}

void RemoteBackend::start_worker() {
  constexpr double kSecondsToOpen = 180;
  if (has_changed_on_disk()) {
    throw UnusableError("backend " + spec_.label + ": its library has changed since the run began");
  }
  const Clock::time_point start = Clock::now();
  worker_ = std::make_unique<WorkerProcess>(files_.environment);
  earlier_cases_.clear();
  latest_case_.reset();
  const Request open{.files = files_, .device = options_.device, .contract = options_.contract};
  Reply reply = worker_->ask(open, kSecondsToOpen);
  if (!reply.info) {
    worker_.reset();
    const std::string cause = reply.unusable ? *reply.unusable : reply.result.value().reason;
    throw UnusableError("backend " + spec_.label + ": " + printable(cause) +
                        (files_.advice.empty() ? "" : "; " + files_.advice));
  }
  info_ = std::move(*reply.info);
  // The least is for what a worker sets up at its first round.
  constexpr std::chrono::milliseconds kLeastService(400);
  renew_after_ =
      Clock::now() + std::max<Clock::duration>(kLeastService, 10 * (Clock::now() - start));
}

Reply RemoteBackend::ask(const Request& request, double timeout_seconds,
                         const Meanwhile& meanwhile) {
  Reply reply = ask_once(request, timeout_seconds, meanwhile);
  // The worker is gone now, and so is whatever it held or its backend had leaked.
  return reply.needs_fresh_worker ? ask_once(request, timeout_seconds, {}) : std::move(reply);
}

Reply RemoteBackend::ask_once(const Request& request, double timeout_seconds,
                              const Meanwhile& meanwhile) {
  constexpr size_t kMostRemembered = 100'000;
  if (!worker_) start_worker();
  if (latest_case_) earlier_cases_.push_back(*std::exchange(latest_case_, std::nullopt));
  if (earlier_cases_.size() > kMostRemembered) earlier_cases_.pop_front();
  if (request.kind == Request::Kind::kCheck) latest_case_ = request.case_id;
  Reply reply = worker_->ask(request, timeout_seconds, meanwhile);
  if (reply.is_last) worker_.reset();
  if (reply.unusable) throw UnusableError(printable(*reply.unusable));
  return reply;
}

}  // namespace opgauge
