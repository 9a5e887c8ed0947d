#include "run/remote_backend.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <utility>

#include "base/errors.h"
#include "base/files.h"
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

std::string cause_in(const Reply& reply) {
  return printable(reply.unusable ? *reply.unusable : reply.result.value().reason);
}

// The request loads the backend. This throws BackendError.
BackendInfo load_in(WorkerLink& worker, const Request& request, const std::string& label,
                    const std::string& advice) {
  constexpr double kSecondsToLoad = 180;
  Reply reply = worker.ask(request, kSecondsToLoad);
  if (reply.info) return std::move(*reply.info);
  throw BackendError(label, cause_in(reply) + (advice.empty() ? "" : "; " + advice));
}

}  // namespace

RemoteBackend::RemoteBackend(BackendSpec spec, const BackendOptions& options,
                             const Catalogue& catalogue, WorkerStarter starter)
    : spec_(std::move(spec)),
      options_(options),
      catalogue_(catalogue),
      starter_(std::move(starter)),
      threads_(options.threads.value_or(default_threads())),
      files_(files_of(spec_)) {
  files_.environment["OMP_NUM_THREADS"] = std::to_string(threads_);
  // LLVM's and Intel's OpenMP threads spin for 200 ms, on cores that the next worker needs.
  if (std::getenv("KMP_BLOCKTIME") == nullptr) files_.environment["KMP_BLOCKTIME"] = "1";
  // GNU's threads spin for milliseconds. That helps a timed launch, but slows a check by a third.
  if (!options.is_timed && std::getenv("GOMP_SPINCOUNT") == nullptr) {
    files_.environment["GOMP_SPINCOUNT"] = "1000";
  }
  // AddressSanitizer holds back 256 MiB of freed memory, which would look like a leak.
  const char* sanitizer = std::getenv("ASAN_OPTIONS");
  files_.environment["ASAN_OPTIONS"] =
      std::string("quarantine_size_mb=1:") + (sanitizer != nullptr ? sanitizer : "");
  if (options.library_path) files_.environment["LD_LIBRARY_PATH"] = *options.library_path;
  for (const std::string& path : files_.operators) write_times_[path] = time_written(path);
  start_worker();
  for (const std::string& warning : info_.warnings) log_warning(printable(warning));
  for (const auto& [symbol, path] : info_.entry_points)
    write_times_.try_emplace(path, time_written(path));
}

std::string RemoteBackend::opened_library() const {
  if (!files_.named.empty()) return files_.named.front();
  return spec_.source == "ascend" ? "" : real_path(files_.operators.front());
}

bool RemoteBackend::has_changed_on_disk() const {
  return std::ranges::any_of(
      write_times_, [](const auto& file) { return time_written(file.first) != file.second; });
}

void RemoteBackend::require_unchanged_on_disk() const {
  if (has_changed_on_disk())
    throw BackendError(spec_.label, "its library has changed since the run began");
}

void RemoteBackend::renew_worker() {
  if (options_.wrapper.empty() && Clock::now() > renew_after_ && !has_changed_on_disk())
    end_worker();
}

void RemoteBackend::end_worker() {
  // A shutdown that hangs is worth waiting for only once.
  if (worker_ && !shutdown_fault_) shutdown_fault_ = worker_->shut_down();
  worker_.reset();
}

void RemoteBackend::start_worker() {
  require_unchanged_on_disk();
  const Clock::time_point start = Clock::now();
  std::unique_ptr<WorkerLink> worker =
      starter_ ? starter_(files_.environment)
               : start_worker_process(files_.environment, options_.wrapper);
  ops_in_worker_.clear();
  earlier_cases_.clear();
  latest_case_.reset();
  const OpenRequest open{files_, options_.device, options_.contract, catalogue_.symbols()};
  info_ = load_in(*worker, open, spec_.label, files_.advice);
  worker_ = std::move(worker);
  // The least service pays for what a worker sets up at its first round.
  constexpr std::chrono::milliseconds kLeastService(400);
  renew_after_ =
      Clock::now() + std::max<Clock::duration>(kLeastService, 10 * (Clock::now() - start));
}

Reply RemoteBackend::ask(const PackedCase& packed, const CaseTask& task, double timeout_seconds,
                         const PythonResults& python) {
  Reply reply = ask_once(packed, task, timeout_seconds, python);
  // The worker is gone now, and so is whatever it held or its backend had leaked.
  return reply.needs_fresh_worker ? ask_once(packed, task, timeout_seconds, python)
                                  : std::move(reply);
}

Reply RemoteBackend::ask_once(const PackedCase& packed, const CaseTask& task,
                              double timeout_seconds, const PythonResults& python) {
  constexpr size_t kMostRemembered = 100'000;
  if (!worker_) start_worker();
  if (latest_case_) earlier_cases_.push_back(*std::exchange(latest_case_, std::nullopt));
  if (earlier_cases_.size() > kMostRemembered) earlier_cases_.pop_front();
  if (std::holds_alternative<CheckOptions>(task)) latest_case_ = packed;
  CaseRequest request{packed.op->symbol, std::nullopt, packed.id, packed.operands, task, python};
  if (ops_in_worker_.insert(packed.op).second) request.op = *packed.op;
  Reply reply = worker_->ask(request, timeout_seconds);
  used_libraries_.insert(reply.libraries.begin(), reply.libraries.end());
  if (reply.is_last) worker_.reset();
  if (reply.unusable) throw UnusableError(printable(*reply.unusable));
  return reply;
}

CardReport RemoteBackend::ask(const CardTask& task, double timeout_seconds) {
  if (!worker_) start_worker();
  Reply reply = worker_->ask(task, timeout_seconds);
  if (reply.card) return std::move(*reply.card);
  worker_.reset();
  throw UnusableError(cause_in(reply));
}

BackendFiles files_of(const BackendSpec& spec) {
  try {
    return locate(spec);
  } catch (const UnusableError& error) {
    throw BackendError(spec.label, error.what());
  }
}

uint32_t count_devices(const BackendFiles& files, const std::string& label) {
  const std::unique_ptr<WorkerLink> worker = start_worker_process(files.environment);
  return load_in(*worker, CountRequest{files}, label, files.advice).device_count.value_or(1);
}

std::vector<RemoteBackend> open_backends(const std::vector<BackendSpec>& specs,
                                         const BackendOptions& options, const Catalogue& catalogue,
                                         const Devices& devices) {
  std::vector<RemoteBackend> backends;
  std::set<std::string> labels;
  for (BackendSpec spec : specs) {
    // Naming one library twice is a way to see the noise, so a repeated label is numbered.
    std::string label = spec.label;
    for (int copy = 2; !labels.insert(label).second; ++copy)
      label = fmt::format("{}#{}", spec.label, copy);
    BackendOptions card = options;
    std::vector<int> cards = devices.listed;
    for (size_t i = 0; i < cards.size(); ++i) {
      card.device = cards[i];
      spec.label =
          devices.is_all || cards.size() > 1 ? fmt::format("{}:{}", label, card.device) : label;
      const BackendInfo& info = backends.emplace_back(spec, card, catalogue).info();
      if (devices.is_all && i + 1 < info.device_count.value_or(1)) cards.push_back(card.device + 1);
    }
  }
  return backends;
}

}  // namespace opgauge
