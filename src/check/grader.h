#pragma once

#include <memory>
#include <span>
#include <vector>

#include "check/judge.h"
#include "model/backend.h"

namespace opgauge {

// Gives the verdict on one output's values, with all that the backend's contract allows.
class Grader {
 public:
  // The first tolerance decides, and the others are only reported.
  Grader(const BackendInfo& backend, const Case& test_case, uint64_t seed,
         std::span<const Tolerance> tolerances);

  // As Judge::add.
  void add(const DeviceTensor::Block& block);

  // The reason of a failure says what is wrong, and any other reason is a note. The output is read
  // again if the blocks that were added do not pass as specified.
  CaseResult conclude(const DeviceTensor& output) const;

  const GoldenModel& golden() const { return *variants_.front().golden; }

 private:
  struct Ruling {
    Judgement judgement;
    std::vector<std::string> notes;  // what it took
  };

  // One way in which the contract lets an output differ from the specified one.
  struct Allowance {
    const ReferenceVariant* variant;
    Tolerance tolerance;
    bool is_granted;  // it is `native`, where the user asked for `formula`
  };

  Ruling rule(const Judgement& as_specified, const Tolerance& tolerance,
              const DeviceTensor& output) const;
  std::vector<Allowance> allowances(const Tolerance& tolerance) const;  // the tightest first
  Ruling rule_with(const Allowance& allowance, const DeviceTensor& output) const;

  const BackendInfo& backend_;
  const Case& case_;
  uint64_t seed_;
  std::span<const Tolerance> tolerances_;
  std::vector<ReferenceVariant> variants_;
  std::vector<std::unique_ptr<Judge>> judges_;  // one for each tolerance
};

}  // namespace opgauge
