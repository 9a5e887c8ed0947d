#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/child_process.h"
#include "model/messages.h"

namespace opgauge {

// The supervisor talks to a worker through this interface, so that a test can script the worker.
class WorkerLink {
 public:
  virtual ~WorkerLink() = default;

  // If the worker dies or takes too long, the reply is its last and says so.
  virtual Reply ask(const Request& request, double timeout_seconds) = 0;
  // This lets the backend shut down, unless the worker is lost. It tells what went wrong.
  virtual OptionalError shut_down() = 0;
};

using WorkerStarter = std::function<std::unique_ptr<WorkerLink>(const Environment&)>;

// This starts `opgauge worker` as a child process, with `environment` added to ours. A `wrapper` is
// the shell's words for a program that runs the worker, which then has no time limit.
std::unique_ptr<WorkerLink> start_worker_process(const Environment& environment,
                                                 const std::string& wrapper = "");

}  // namespace opgauge
