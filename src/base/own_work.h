#pragma once

#include <atomic>

#include "base/files.h"

// A worker tells its supervisor when the tool's own code is at work, through a counter in memory
// that both share. That time is then not taken for the backend's.
namespace opgauge {

class WorkCounter {
 public:
  // The supervisor makes a new counter, and the worker maps the file of that counter.
  WorkCounter();
  explicit WorkCounter(FileDescriptor file);
  WorkCounter(const WorkCounter&) = delete;
  WorkCounter& operator=(const WorkCounter&) = delete;
  ~WorkCounter();

  int descriptor() const { return file_.get(); }
  bool is_busy() const { return *count_ > 0; }
  // From now on, OwnWork counts here.
  void adopt() const;

 private:
  FileDescriptor file_;
  std::atomic<int>* count_;
};

// While one lives, the tool's own code is at work.
class OwnWork {
 public:
  OwnWork();
  OwnWork(const OwnWork&) = delete;
  OwnWork& operator=(const OwnWork&) = delete;
  ~OwnWork();
};

}  // namespace opgauge
