#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>

#include "backend/case_tensors.h"
#include "backend/output_scan.h"
#include "model/result.h"

namespace opgauge {

// The timed launches gave a wrong result, or an impossible time.
struct TimingFault : std::runtime_error {
  TimingFault(FailureKind failure, const std::string& detail)
      : std::runtime_error(detail), kind(failure) {}

  FailureKind kind;
};

// A Workload can be timed. It exists in several slots, each with memory of its own, so that one
// flush of the cache is good for as many cold samples. Each slot has been launched once.
class Workload {
 public:
  virtual ~Workload() = default;

  virtual double traffic_bytes() const = 0;

  // This undoes a launch, so that the next launch has all its work to do. Queued work does not wait
  // for the stream. Restoring only the ends of an output leaves the cache warm.
  enum class Restoring { kNow, kQueued, kQueuedEnds };
  virtual void restore(size_t /*slot*/, Restoring /*how*/) {}
  // This does the host's work that must precede a launch.
  virtual void arm(size_t /*slot*/) {}

  virtual void launch(size_t slot) = 0;

  // This throws TimingFault unless the latest launch of each slot was right.
  virtual void check() {}
};

// This judges the outputs of a launch whose bits may differ from those of the check.
using ValueJudge = std::function<std::optional<Failure>(const CaseTensors&, Variation)>;

class OperatorWorkload final : public Workload {
 public:
  // The workload runs on the data of the check, so that its outputs must have the bits that were
  // checked. A case that has failed its check has no bits, and is only timed.
  OperatorWorkload(const Backend& backend, const Case& test_case, uint64_t seed, size_t slots,
                   std::optional<CheckedBits> bits, ValueJudge judge);

  double traffic_bytes() const override { return case_.traffic_bytes(); }
  void restore(size_t slot, Restoring how) override;
  void arm(size_t slot) override { slots_[slot].call.arm(); }
  void launch(size_t slot) override;
  void check() override;

  // The timed launches all see the same data. So one more sees other data, and is checked too,
  // and so are the inputs.
  void check_on_other_data();

  // This makes a whole call with a new executor, and gives the host time of its phase 1.
  double time_phase_one_us();

 private:
  struct Slot {
    Slot(const Backend& backend, const Case& test_case, uint64_t seed);

    CaseTensors tensors;
    PreparedCall call;
    Workspace workspace;
    bool is_checked = true;
  };

  void require_bits(Slot& slot, Variation variation, std::string_view which) const;

  const Backend& backend_;
  const Case& case_;
  std::optional<CheckedBits> bits_;
  ValueJudge judge_;

  std::deque<Slot> slots_;
  // In place, repeated launches would drive the input to a constant.
  std::map<const Operand*, DeviceTensor> pristine_;
};

// The roof is a copy of random bytes on the device.
class CopyWorkload final : public Workload {
 public:
  CopyWorkload(const Device& device, size_t bytes, size_t slots);

  double traffic_bytes() const override { return 2 * double(bytes_); }
  void launch(size_t slot) override;

 private:
  const Device& device_;
  size_t bytes_;
  size_t pitch_;
  DeviceBuffer from_;
  DeviceBuffer to_;
};

}  // namespace opgauge
