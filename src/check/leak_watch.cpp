#include "check/leak_watch.h"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "check/case_tensors.h"
#include "check/workspace.h"

namespace opgauge {
namespace {

constexpr double kGrowthWorthATest = 2 << 20;
constexpr double kLeastLossInAStep = 128 << 10;

// An allocator may hold back what was freed, as AddressSanitizer's does up to 256 MiB. So a loss is
// a leak only once it has reached this size, or has gone on for this long.
constexpr double kCertainLoss = 512 << 20;
constexpr std::chrono::seconds kCertainTime(3);
constexpr int kFewestSteps = 6;

// Mapped, whether touched or not.
double process_data_bytes() {
  constexpr int kDataField = 6;
  std::ifstream statm("/proc/self/statm");
  double pages = 0;
  for (int field = 0; field < kDataField; ++field) statm >> pages;
  return pages * double(sysconf(_SC_PAGESIZE));
}

}  // namespace

LeakWatch::LeakWatch(const Backend& backend)
    : backend_(backend), lowest_(measure()), tested_(Clock::now()) {}

LeakWatch::Use LeakWatch::measure() const {
  const Device& device = backend_.device();
  const auto spare = double(device.spare_bytes());
  const std::optional<Device::Memory> memory = device.memory();
  // On an accelerator the spare buffers are not the process's, which can only start a needless
  // test.
  return {process_data_bytes() - spare, memory ? -double(memory->free) - spare : 0};
}

Objection LeakWatch::find_leak(const Case& test) {
  // Measuring costs as much as a small case does.
  constexpr std::chrono::milliseconds kInterval(5);
  ++cases_since_test_;
  if (test.op == measured_op_ && Clock::now() < measured_ + kInterval) return std::nullopt;
  const Use now = measure();
  measured_ = Clock::now();
  measured_op_ = test.op;
  lowest_ = {std::min(lowest_.process, now.process), std::min(lowest_.device, now.device)};
  // A host's free memory moves with the size of what has just been freed.
  const double growth = std::max(now.process - lowest_.process,
                                 now.device - lowest_.device - test.storage_bytes() / 4);
  if (growth < kGrowthWorthATest) return std::nullopt;
  // If all of the growth is an even leak, a step of this length loses twice what it must.
  const auto step_time = std::chrono::duration_cast<Clock::duration>(
      (measured_ - tested_) * (2 * kLeastLossInAStep / growth));
  // A check makes several calls, so an even leak would show in one for each case.
  Objection leak = test_for_leak(test, cases_since_test_, step_time);
  lowest_ = measure();
  cases_since_test_ = 0;
  tested_ = Clock::now();
  return leak;
}

// All that a caller does, from allocating to freeing.
void LeakWatch::call(const Case& test) const {
  CaseTensors tensors(backend_, test, 0);
  tensors.fill(kFirstFiller);
  Workspace workspace(backend_, test);
  for (const auto kind : {Call::Executor::kRepeatable, Call::Executor::kSingleUse}) {
    Call call(backend_.device(), backend_.entry_point(*test.op), test, tensors.addresses(), kind);
    workspace.fit(call);
    if (kind == Call::Executor::kSingleUse && test.overwrites_an_input())
      tensors.refill(kFirstFiller);
    call.launch(workspace.address());
  }
}

Objection LeakWatch::test_for_leak(const Case& test, int64_t calls_at_most,
                                   Clock::duration time_at_most) const {
  const Clock::time_point start = Clock::now();
  double lost = 0;
  int64_t calls = 0;
  for (int step = 0;
       step < kFewestSteps || (lost < kCertainLoss && Clock::now() < start + kCertainTime);
       ++step) {
    const Use before = measure();
    const Clock::time_point step_start = Clock::now();
    for (int64_t i = 0; i == 0 || (i < calls_at_most && Clock::now() < step_start + time_at_most);
         ++i) {
      call(test);
      calls += 2;
    }
    const Clock::duration step_time = Clock::now() - step_start;
    const Use after = measure();
    double loss = after.process - before.process;
    if (const double on_device = after.device - before.device;
        loss < kLeastLossInAStep && on_device >= kLeastLossInAStep) {
      // What other processes take goes on while this one waits.
      std::this_thread::sleep_for(step_time);
      loss = on_device - 4 * std::abs(measure().device - after.device);
    }
    if (loss < kLeastLossInAStep) return std::nullopt;
    lost += loss;
  }
  return fmt::format("leak: each call loses about {} of memory",
                     format_bytes(lost / double(calls)));
}

}  // namespace opgauge
