#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "base/files.h"

// A worker keeps what it is doing in memory that it shares with its supervisor. The supervisor can
// then tell whose time is passing, and where a worker was when it died.
namespace opgauge {

enum class Phase : uint8_t { kOutside, kOne, kTwo, kAfterTwo };

struct StackFrame {
  std::array<char, 512> file;
  uintptr_t offset;
};

struct WorkerActivity {
  // The tool's own code is at work in this many threads, whose time is not the backend's.
  std::atomic<int> own_work;
  std::atomic<Phase> phase;
  // The inputs on the device have this Variation.
  std::atomic<int> variation;
  // A fatal signal leaves the stack here, with the innermost frame first. It is kept small, since
  // a limit on the size of files also holds for shared memory.
  size_t frame_count;
  std::array<StackFrame, 14> frames;
};

class WorkerState {
 public:
  // The supervisor makes a new state, and the worker maps the file of that state.
  WorkerState();
  explicit WorkerState(FileDescriptor file);
  WorkerState(const WorkerState&) = delete;
  WorkerState& operator=(const WorkerState&) = delete;
  ~WorkerState();

  int descriptor() const { return file_.get(); }
  WorkerActivity& activity() const { return *activity_; }
  // From now on, this is the activity of the calling process.
  void adopt() const;

 private:
  FileDescriptor file_;
  WorkerActivity* activity_;
};

WorkerActivity& own_activity();

inline void enter_phase(Phase phase) {
  own_activity().phase.store(phase, std::memory_order_relaxed);
}

// While one lives, the tool's own code is at work.
class OwnWork {
 public:
  OwnWork() { ++own_activity().own_work; }
  OwnWork(const OwnWork&) = delete;
  OwnWork& operator=(const OwnWork&) = delete;
  ~OwnWork() { --own_activity().own_work; }
};

}  // namespace opgauge
