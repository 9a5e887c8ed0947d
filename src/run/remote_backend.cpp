#include "run/remote_backend.h"

#include <cstdlib>

#include "base/errors.h"
#include "base/parallel.h"
#include "base/text.h"

namespace opgauge {
namespace {

int default_threads() {
  const char* setting = std::getenv("OMP_NUM_THREADS");
  const long threads = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
  return static_cast<int>(threads > 0 ? threads : available_cores());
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
  start_worker();
}

void RemoteBackend::start_worker() {
  constexpr double kSecondsToOpen = 180;
  worker_ = std::make_unique<WorkerProcess>(files_.environment);
  const Request open{.files = files_, .device = options_.device, .contract = options_.contract};
  Reply reply = worker_->ask(open, kSecondsToOpen);
  if (!reply.info) {
    worker_.reset();
    const std::string cause = reply.unusable ? *reply.unusable : reply.outcome.value().reason;
    throw UnusableError("backend " + spec_.label + ": " + printable(cause) +
                        (files_.advice.empty() ? "" : "; " + files_.advice));
  }
  info_ = std::move(*reply.info);
}

Reply RemoteBackend::ask(const Request& request, double timeout_seconds) {
  Reply reply = ask_once(request, timeout_seconds);
  // The worker is gone now, and so is whatever it held or its backend had leaked.
  return reply.out_of_memory ? ask_once(request, timeout_seconds) : std::move(reply);
}

Reply RemoteBackend::ask_once(const Request& request, double timeout_seconds) {
  if (!worker_) start_worker();
  Reply reply = worker_->ask(request, timeout_seconds);
  if (reply.is_last) worker_.reset();
  if (reply.unusable) throw UnusableError(printable(*reply.unusable));
  return reply;
}

}  // namespace opgauge
