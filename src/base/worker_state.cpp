#include "base/worker_state.h"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>

#include "base/errors.h"

namespace opgauge {
namespace {

WorkerActivity unshared_activity{};
WorkerActivity* adopted_activity = &unshared_activity;

}  // namespace

WorkerState::WorkerState()
    : WorkerState(FileDescriptor(memfd_create("opgauge-work", MFD_CLOEXEC))) {}

WorkerState::WorkerState(FileDescriptor file) : file_(std::move(file)) {
  void* memory =
      ftruncate(file_.get(), sizeof *activity_) != 0
          ? MAP_FAILED
          : mmap(nullptr, sizeof *activity_, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
  if (memory == MAP_FAILED)
    throw UnusableError(std::string("cannot share memory with a worker: ") + std::strerror(errno));
  activity_ = static_cast<WorkerActivity*>(memory);
}

WorkerState::~WorkerState() {
  if (adopted_activity == activity_) adopted_activity = &unshared_activity;
  munmap(activity_, sizeof *activity_);
}

void WorkerState::adopt() const { adopted_activity = activity_; }

WorkerActivity& own_activity() { return *adopted_activity; }

}  // namespace opgauge
