#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backend/device_tensor.h"
#include "golden/model.h"
#include "model/result.h"
#include "model/tolerance.h"

namespace opgauge {

struct JudgeOptions {
  Tolerance tolerance;
  bool saturates = false;
};

inline bool is_most(int64_t some, int64_t all) { return some > all - some; }

// This is how the values of one output fared under one tolerance.
struct ValueCheck {
  // The judge leaves the digest at 0.
  Accuracy accuracy;
  OptionalError error;
  // The grade is the first of kGrades that the output meets.
  std::optional<Tolerance::Profile> grade{};
  // These elements have no bound, though a sound library has no known cause to miss them.
  int64_t unexplained = 0;
  // This is false if the golden model judges nothing.
  bool knows_values = true;
  // The notes name the allowances of the contract that were used.
  std::vector<std::string> notes{};
  // A pass that needed a looser variant has that variant's grade instead.
  std::string loose_grade{};

  // A pass needs a bound for at least half of the elements.
  Verdict verdict() const {
    if (error) return Verdict::kFail;
    return is_most(accuracy.unjudged, accuracy.elements) ? Verdict::kUnchecked : Verdict::kPass;
  }
};

// A Judge compares each element of one output with a golden model.
class Judge {
 public:
  virtual ~Judge() = default;

  // Blocks may come from any thread and in any order, but each slot has one block at a time.
  virtual void add(const DeviceTensor::Block& block) = 0;
  // This tells whether a Variation of the inputs can change the block.
  virtual bool may_vary(const DeviceTensor::Block& block) const = 0;
  virtual ValueCheck conclude() const = 0;
};

std::unique_ptr<Judge> make_judge(const Case& test_case, const Operand& output, uint64_t seed,
                                  const GoldenModel& golden, const JudgeOptions& options);

}  // namespace opgauge
