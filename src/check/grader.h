#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "backend/output_scan.h"
#include "check/judge.h"
#include "model/backend.h"

namespace opgauge {

// This is all that a check needs to know beside the case.
struct CheckContext {
  const BackendInfo& backend;
  const Reference& reference;
  uint64_t seed;
};

// The grader gives the verdict on the values of one output, with all that the contract allows.
class Grader {
 public:
  // The first tolerance decides, and the others are only reported.
  Grader(const CheckContext& context, const Case& test_case, const Operand& output,
         std::span<const Tolerance> tolerances);

  // Blocks arrive as they do in Judge::add().
  void add(const DeviceTensor::Block& block);
  bool may_vary(const DeviceTensor::Block& block) const { return judges_.front()->may_vary(block); }

  // This reads the output again if the blocks that were added do not pass as specified.
  ValueCheck conclude(const DeviceTensor& tensor, size_t tolerance = 0) const;

 private:
  // An allowance is one way in which the contract lets an output differ from the specified one.
  struct Allowance {
    const ReferenceVariant* variant;
    Tolerance tolerance;
    // The contract grants `native`, where the user asked for `formula`.
    bool is_granted;
  };

  // The tightest allowance comes first.
  std::vector<Allowance> allowances(const Tolerance& tolerance) const;
  ValueCheck check_with(const Allowance& allowance, const DeviceTensor& tensor) const;

  CheckContext context_;
  const Case& case_;
  const Operand& output_;
  std::span<const Tolerance> tolerances_;
  std::vector<ReferenceVariant> variants_;
  // Each tolerance has a judge.
  std::vector<std::unique_ptr<Judge>> judges_;
};

// An operator's other formulas only widen the bound of its first, which most libraries follow. So
// where no figures are wanted, a pass by the first alone saves their time. False proves nothing.
bool meets_first_formula(const CheckContext& context, const Case& test_case, const Operand& output,
                         const Tolerance& tolerance, const DeviceTensor& tensor);

}  // namespace opgauge
