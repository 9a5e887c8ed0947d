#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "backend/case_tensors.h"
#include "check/grader.h"

namespace opgauge {

// This reads the outputs of a case after a launch, and judges their values.
class OutputChecks {
 public:
  // `test_case` must have the variation of the latest launch whenever a method is called.
  OutputChecks(const CheckContext& context, const Case& test_case, const CaseTensors& tensors,
               std::span<const Tolerance> tolerances)
      : context_(context), case_(test_case), tensors_(tensors), tolerances_(tolerances) {}

  // Each output has a scan, in the order of the arguments.
  using Scans = std::vector<OutputScan>;

  Scans scan(std::byte filler) const;

  // This judges every element under every tolerance. The result is that of the worst output.
  CaseResult judge_all(Scans& scans) const;

  // This judges only the blocks that a variation can change, and `first` vouches for the rest.
  std::optional<Failure> judge_varied(const Scans& first, Scans& scans,
                                      std::string_view when) const;

  // This judges every element under the first tolerance.
  std::optional<Failure> find_wrong_values() const;

  // In place there is no filler to show what was not written, so the unchanged blocks are judged.
  bool still_holds_an_input() const;

 private:
  Grader grader_for(const Operand& output) const {
    return {context_, case_, output, tolerances_.first(1)};
  }
  OptionalError error_in(const Operand& output) const;
  Failure wrong_values(const Operand& output, const std::string& error) const;

  CheckContext context_;
  const Case& case_;
  const CaseTensors& tensors_;
  std::span<const Tolerance> tolerances_;
};

// The failure's detail goes on with the occasion, as in "after aclSetTensorAddr".
inline Failure other_bits(std::string_view when) {
  return {FailureKind::kUnrepeatable, "the same inputs gave other bits " + std::string(when)};
}

}  // namespace opgauge
