#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>

#include "run/remote_backend.h"
#include "store/acceptance.h"

namespace opgauge {

// A Card is under test. One thread takes it through a stage, while another reads its record.
class Card {
 public:
  explicit Card(int index) { record_.index = index; }

  // A card that could not be opened has no backend.
  std::optional<RemoteBackend> backend;
  // This much of the current stage is done.
  std::atomic<double> share_done = 0;
  std::atomic<bool> is_cancelled = false;

  CardRecord record() const;
  void update(const std::function<void(CardRecord&)>& change);

  // If the runtime lacks a call, this ends the stage as not run.
  template <class Report>
  Report ask(const CardTask& task, double timeout_seconds) {
    CardReport report = backend.value().ask(task, timeout_seconds);
    if (const auto* missing = std::get_if<MissingCall>(&report))
      throw StageObstacle("the runtime does not answer " + missing->name);
    return std::get<Report>(std::move(report));
  }

  // This does a part of a stage, unless the stage has ended. An error or an obstacle ends it.
  void attempt(Stage stage, const std::function<void()>& part);
  // This shuts the worker down, so that no stage inherits the memory or the faults of another.
  void finish(Stage stage);

  struct StageObstacle : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

 private:
  mutable std::mutex mutex_;
  CardRecord record_;
  bool has_reported_shutdown_ = false;
};

}  // namespace opgauge
