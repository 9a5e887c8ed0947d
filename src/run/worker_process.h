#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "base/channel.h"
#include "model/messages.h"

namespace opgauge {

// Work of our own, to do while a worker has a request. Its time does not count towards the timeout.
using Meanwhile = std::function<void()>;

// A child process that runs `opgauge worker`. It cannot outlive us, and cannot write to our
// standard output.
class WorkerProcess {
 public:
  // `environment` is added to ours.
  explicit WorkerProcess(const std::map<std::string, std::string>& environment);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  // If the worker dies or takes too long, the reply is its last, and says so.
  Reply ask(const Request& request, double timeout_seconds, const Meanwhile& meanwhile = {});

  // Lets the backend shut down, unless the worker is lost. Tells what went wrong with that, if
  // anything.
  std::optional<std::string> shut_down();

 private:
  bool has_ended();
  bool ends_within(double seconds);
  std::string cause_of_death();

  pid_t pid_ = -1;
  std::optional<Channel> channel_;
  std::optional<int> status_;
  bool is_sound_ = true;  // idle, and able to end in good order
};

}  // namespace opgauge
