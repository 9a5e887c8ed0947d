#include "base/own_work.h"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>

#include "base/errors.h"

namespace opgauge {
namespace {

std::atomic<int> unshared_count = 0;
std::atomic<int>* own_work_count = &unshared_count;

}  // namespace

WorkCounter::WorkCounter()
    : WorkCounter(FileDescriptor(memfd_create("opgauge-work", MFD_CLOEXEC))) {}

WorkCounter::WorkCounter(FileDescriptor file) : file_(std::move(file)) {
  void* memory =
      ftruncate(file_.get(), sizeof *count_) != 0
          ? MAP_FAILED
          : mmap(nullptr, sizeof *count_, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
  if (memory == MAP_FAILED)
    throw UnusableError(std::string("cannot share memory with a worker: ") + std::strerror(errno));
  count_ = static_cast<std::atomic<int>*>(memory);
}

WorkCounter::~WorkCounter() {
  if (own_work_count == count_) own_work_count = &unshared_count;
  munmap(count_, sizeof *count_);
}

void WorkCounter::adopt() const { own_work_count = count_; }

OwnWork::OwnWork() { ++*own_work_count; }
OwnWork::~OwnWork() { --*own_work_count; }

}  // namespace opgauge
