#include "check/leak_watch.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <sstream>
#include <thread>

#include "backend/case_tensors.h"

namespace opgauge {
namespace {

constexpr double kGrowthWorthATest = 2 << 20;
constexpr double kLeastLossInAStep = 128 << 10;

// A pool may still be filling, so a loss is a leak only once it has reached this size, or has gone
// on for this long.
constexpr double kCertainLoss = 512 << 20;
constexpr std::chrono::seconds kCertainTime(3);
constexpr int kFewestSteps = 6;

}  // namespace

LeakWatch::LeakWatch(const Backend& backend)
    : backend_(backend),
      statm_(open("/proc/self/statm", O_RDONLY | O_CLOEXEC)),
      lowest_(measure()),
      latest_(lowest_),
      highest_(lowest_),
      started_(Clock::now()),
      tested_(started_) {}

// Mapped memory counts, whether it is touched or not. On an accelerator the spare buffers are not
// the process's, but that can only start a needless test.
double LeakWatch::process_use() const {
  constexpr int kDataField = 6;
  std::array<char, 256> text{};
  if (pread(statm_.get(), text.data(), text.size() - 1, 0) <= 0) return 0;
  std::istringstream fields(text.data());
  int64_t pages = 0;
  for (int field = 0; field < kDataField; ++field) fields >> pages;
  return double(pages * sysconf(_SC_PAGESIZE)) - double(backend_.device().spare_bytes());
}

LeakWatch::Use LeakWatch::measure() const {
  const Device& device = backend_.device();
  std::optional<Device::Memory> memory = device.memory();
  // The host's free memory moves with every process and with the kernel's own caches, while a leak
  // into it shows exactly in this process's use.
  const auto host_bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (memory && memory->total == host_bytes) memory.reset();
  return {process_use(), memory ? -double(memory->free) - double(device.spare_bytes()) : 0};
}

OptionalError LeakWatch::find_leak(const Case& test_case) {
  // Asking the device costs as much as a small case does.
  constexpr std::chrono::milliseconds kInterval(5);
  ++cases_since_test_;
  const Case::Kind kind = test_case.kind();
  if (std::exchange(measured_kind_, kind) == kind && Clock::now() < measured_ + kInterval &&
      process_use() - latest_.process < kGrowthWorthATest) {
    return std::nullopt;
  }
  const Use before = std::exchange(latest_, measure());
  measured_ = Clock::now();
  lowest_ = {std::min(lowest_.process, latest_.process), std::min(lowest_.device, latest_.device)};
  // A host's free memory moves with the size of what has just been freed.
  const auto growth_since = [&](const Use& then) {
    return std::max(latest_.process - then.process,
                    latest_.device - then.device - test_case.storage_bytes() / 4);
  };
  const double growth = growth_since(lowest_);
  // A heap may always grow in the same innocent case, so slow growth tests the kinds in turn.
  const double backoff = std::exp2(false_alarms_[kind]);
  if (growth < kGrowthWorthATest * backoff && growth_since(before) < kGrowthWorthATest) {
    return std::nullopt;
  }

  // If all of the growth is an even leak, a step of this length loses twice what it must.
  const auto step_time = (measured_ - tested_) * (2 * kLeastLossInAStep / growth);
  OptionalError leak = test_for_leak(test_case, [&](int64_t calls, Clock::duration time) {
    // All the steps together must end well within the case's timeout.
    constexpr std::chrono::seconds kLongestStep(4);
    if (time > kLongestStep) return false;
    // A leak from a pool shows only when the pool grows, so each false alarm doubles the steps.
    return (calls < cases_since_test_ && time < step_time) ||
           (double(calls) < backoff && time < (measured_ - started_) / 8);
  });
  lowest_ = latest_ = measure();
  if (growth_since(highest_) >= kGrowthWorthATest) ++false_alarms_[kind];
  highest_ = {std::max(highest_.process, latest_.process),
              std::max(highest_.device, latest_.device)};
  cases_since_test_ = 0;
  tested_ = Clock::now();
  return leak;
}

// This does all that a caller does, from allocating to freeing. It counts the launches.
int LeakWatch::call(const Case& test_case) const {
  CaseTensors tensors(backend_, test_case, 0);
  tensors.fill(kFirstFiller);
  Workspace workspace(backend_, test_case);
  int launches = 0;
  for (const auto kind :
       {PreparedCall::Executor::kRepeatable, PreparedCall::Executor::kSingleUse}) {
    PreparedCall call(backend_, test_case, tensors.addresses(), kind);
    workspace.fit(call);
    const auto launch = [&] {
      if (launches++ > 0 && std::ranges::any_of(tensors.outputs(), &Operand::overwrites_an_input))
        tensors.refill(kFirstFiller);
      call.launch(workspace.address());
    };
    launch();
    if (!call.is_repeatable()) continue;
    launch();
    if (call.rebind(tensors.addresses(), PreparedCall::Rebinding::kInputsAndOutputs)) {
      call.rebind(tensors.addresses(), PreparedCall::Rebinding::kTensors);
    }
  }
  return launches;
}

OptionalError LeakWatch::test_for_leak(const Case& test_case, const StepGoesOn& goes_on) const {
  const Clock::time_point start = Clock::now();
  double lost = 0;
  int64_t launches = 0;
  for (int step = 0;
       step < kFewestSteps || (lost < kCertainLoss && Clock::now() < start + kCertainTime);
       ++step) {
    const Use before = measure();
    const Clock::time_point step_start = Clock::now();
    try {
      for (int64_t calls = 0; calls == 0 || goes_on(calls, Clock::now() - step_start); ++calls) {
        launches += call(test_case);
      }
    } catch (const Refusal& refusal) {
      throw refusal.as_malfunction();
    } catch (const OutOfMemory&) {
      // The case itself did fit, so this is no reason to skip it.
      if (step == 0 && measure().process - before.process < kCertainLoss) return std::nullopt;
      return "repeating the call used up the memory";
    }
    const Clock::duration step_time = Clock::now() - step_start;
    const Use after = measure();
    double loss = after.process - before.process;
    if (const double on_device = after.device - before.device;
        loss < kLeastLossInAStep && on_device >= kLeastLossInAStep) {
      // Other processes go on taking memory while this process waits.
      std::this_thread::sleep_for(step_time);
      loss = on_device - 4 * std::abs(measure().device - after.device);
    }
    if (loss < kLeastLossInAStep) return std::nullopt;
    lost += loss;
  }
  return fmt::format("each call loses about {} of memory", format_bytes(lost / double(launches)));
}

}  // namespace opgauge
