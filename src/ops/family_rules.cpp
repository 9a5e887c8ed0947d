#include "ops/family_rules.h"

#include <array>
#include <cmath>
#include <optional>

#include "ops/contract.h"
#include "tensor/element.h"

namespace opgauge {
namespace {

using enum DType;

bool is_scalar(const Operand& operand) { return operand.argument->role == Role::kScalar; }

OptionalError lerp_type_mismatch(const Case& test_case) {
  const DType dtype = test_case["self"].dtype;
  const Operand& weight = test_case["weight"];
  if (test_case["end"].dtype != dtype) return "self and end must have the same dtype";
  if (test_case.is_in_place() && is_scalar(weight)) return std::nullopt;
  if (weight.dtype != dtype) return "self and weight must have the same dtype";
  if (is_scalar(weight) || test_case.first_output().dtype == dtype) return std::nullopt;
  return "self and out must have the same dtype";
}

// Before the 950, CANN rounds the weight to self's type, and its kernels are not published. All
// of CANN, and PyTorch too, rounds the result to self's type before it casts the result to out's.
bool lerp_grants_native(const Case& test_case, Product product) {
  const DType self = test_case["self"].dtype;
  return size_of(self) == 2 && (is_before_950(product) || test_case.first_output().dtype != self);
}

OptionalError lerp_crash(const Case& test_case) {
  if (test_case.output_elements() > 0 || element_count(test_case["self"].shape) == 0)
    return std::nullopt;
  return "an empty input reaches the kernel when self is not empty";
}

OptionalError comparison_type_mismatch(const Case& test_case) {
  const DType self = test_case["self"].dtype;
  const Operand& other = test_case["other"];
  if (!promote(self, other.dtype))
    return name_of(self) + " and " + name_of(other.dtype) + " do not combine";
  if (test_case.is_in_place() && is_scalar(other) && !can_cast(comparison_dtype(test_case), self)) {
    return "in place, a scalar of type " + name_of(other.dtype) + " cannot meet " + name_of(self);
  }
  return std::nullopt;
}

OptionalError comparison_exemption(const Case& test_case, Product product) {
  const DType self = test_case["self"].dtype;
  if (is_ascend(product) && kind_of(test_case.first_output().dtype) == Kind::kComplex) {
    return "a complex output is optional";
  }
  if (!is_torch(product) || !contains({kUint16, kUint32, kUint64}, self)) return std::nullopt;
  return "PyTorch does not compare " + name_of(self);
}

OptionalError sinc_type_mismatch(const Case& test_case) {
  if (can_cast(test_case["self"].dtype, test_case.first_output().dtype)) return std::nullopt;
  return "a complex self needs a complex out";
}

OptionalError sinc_exemption(const Case& test_case, Product product) {
  const DType out = test_case.first_output().dtype;
  if (is_integral(out)) return "integers in place are optional";
  if (!is_ascend(product)) return std::nullopt;
  if (kind_of(out) == Kind::kComplex) return "complex types are optional";
  if (!is_integral(test_case["self"].dtype) || out == kFp32) return std::nullopt;
  return "for integers, only an fp32 output is promised";
}

// Before the 950, CANN runs a chain of kernels in self's type. All of CANN, and PyTorch too,
// rounds the result to self's type before it casts the result to out's.
bool sinc_grants_native(const Case& test_case, Product product) {
  const DType self = test_case["self"].dtype;
  if (is_before_950(product)) return self != kFp64;
  return (self == kFp16 || self == kBf16) && test_case.first_output().dtype != self;
}

OptionalError range_exemption(const Case& test_case) {
  if (test_case["steps"].value > INT32_MAX) return "steps is narrowed to 32 bits";
  if (test_case.first_output().shape.size() != 1) return "only a result of rank 1 is promised";
  return std::nullopt;
}

OptionalError logspace_exemption(const Case& test_case, Product product) {
  if (!is_ascend(product)) return std::nullopt;
  return test_case["steps"].value == 0 ? "zero steps are optional" : range_exemption(test_case);
}

// CANN rounds the ends, the base and every exponent to the result's type. PyTorch rounds the ends.
bool logspace_grants_native(const Case& test_case, Product /*product*/) {
  return size_of(test_case.first_output().dtype) == 2;
}

// CANN computes a vector of `steps` elements, counted in 32 bits, and copies it to the result.
bool logspace_inner_error(const Case& test_case) {
  return test_case["steps"].value > 1 && range_exemption(test_case);
}

OptionalError linspace_exemption(const Case& test_case, Product product) {
  const DType out = test_case.first_output().dtype;
  for (const char* end : {"start", "end"}) {
    if (!can_hold_range_end(out, test_case[end].passed_value())) return "out cannot hold an end";
  }
  if (!is_ascend(product)) return std::nullopt;
  return out == kInt64 ? "an int64 output is optional" : range_exemption(test_case);
}

// CANN computes int64 in fp32, and rounds the ends to the output's type. Before the 950 it also
// computes in 16 bits, or by doubling. PyTorch computes in 16 bits, and on a GPU int64 in fp32.
bool linspace_grants_native(const Case& test_case, Product product) {
  const DType out = test_case.first_output().dtype;
  if (out == kInt64 || is_before_950(product)) return out != kFp64;
  if (out != kFp16 && out != kBf16) return false;
  const auto is_rounded = [&](const char* end) {
    return nearest_in(out, test_case[end].passed_value()) != test_case[end].passed_value();
  };
  return is_torch(product) || is_rounded("start") || is_rounded("end");
}

DType fp32_always(DType /*first*/, Number /*value*/) { return kFp32; }

// The end of a range takes a type that loses nothing that the output could hold.
DType range_end_dtype(DType out, Number value) {
  if (!is_integral(out)) return out == kFp64 ? kFp64 : kFp32;
  if (holds(kInt32, value)) return kInt32;
  return holds(kInt64, value) ? kInt64 : kFp64;
}

// Libraries cut such a start and step in different ways, or refuse them.
OptionalError stepped_range_mismatch(const Case& test_case) {
  const DType out = test_case.first_output().dtype;
  const auto is_cut = [&](const char* name) { return !holds(kInt64, test_case[name].value); };
  if (!is_integral(out) || (!is_cut("start") && !is_cut("step"))) return std::nullopt;
  return "an integer output needs a whole start and step";
}

// A weak operand decides the type only when it is of a higher kind.
DType weak_promotion(DType strong, DType weak) {
  return kind_of(weak) > kind_of(strong) ? weak : strong;
}

DTypes rivals_with_a_scalar(const Op& op, DType self, DType other) {
  DTypes rivals;
  if (is_integral(self)) rivals = {other == kFp64 ? kFp32 : weak_promotion(self, other)};
  // For >, >= and equality, CANN before the 950 promotes the scalar as if it were a tensor.
  const std::vector<Step>& steps = op.formulas.front().steps;
  const bool is_equality = steps.back().primitive >= Primitive::kEqual;
  const bool is_greater = steps[steps.back().operands[0]].argument == "other";
  if (is_greater || (is_equality && is_integral(self))) rivals.push_back(*promote(self, other));
  return rivals;
}

DTypes rivals_with_a_tensor(const Operand& self, const Operand& other) {
  if (self.shape.empty() == other.shape.empty()) return {};
  const DType strong = self.shape.empty() ? other.dtype : self.dtype;
  const DType weak = self.shape.empty() ? self.dtype : other.dtype;
  if (is_integral(strong) && kind_of(weak) == Kind::kFloating) return {kFp32};
  // The parts of the complex type are as wide as the strong operand, or else fp32.
  if (kind_of(strong) == Kind::kFloating && kind_of(weak) == Kind::kComplex) {
    return {strong, *promote(strong, kComplex64)};
  }
  return {weak_promotion(strong, weak)};
}

constexpr FamilyRules stepped_range(int terms_at_the_end) {
  return {.arguments = "start end step out",
          .type_mismatch = stepped_range_mismatch,
          .scalar_dtype = range_end_dtype,
          .terms_at_the_end = terms_at_the_end};
}

}  // namespace

const FamilyRules& rules_of(Family family) {
  static constexpr std::array<FamilyRules, kFamilyNames.names.size()> kRules = {{
      {},
      {"self end weight out", lerp_type_mismatch, nullptr, lerp_grants_native, lerp_crash},
      {"self other out", comparison_type_mismatch, comparison_exemption},
      {"self out", sinc_type_mismatch, sinc_exemption, sinc_grants_native},
      {"start end steps base out", nullptr, logspace_exemption, logspace_grants_native, nullptr,
       logspace_inner_error, fp32_always},
      {"start end steps out", nullptr, linspace_exemption, linspace_grants_native, nullptr, nullptr,
       range_end_dtype},
      stepped_range(0),
      stepped_range(1),
  }};
  return kRules.at(static_cast<size_t>(family));
}

DType comparison_dtype(const Case& test_case) {
  const DType self = test_case["self"].dtype;
  const Operand& other = test_case["other"];
  if (is_scalar(other) && !is_integral(self)) return self;
  if (is_scalar(other) && !is_integral(other.dtype)) return kFp32;
  return *promote(self, other.dtype);
}

DTypes rival_comparison_dtypes(const Case& test_case) {
  const Operand& self = test_case["self"];
  const Operand& other = test_case["other"];
  return is_scalar(other) ? rivals_with_a_scalar(*test_case.op, self.dtype, other.dtype)
                          : rivals_with_a_tensor(self, other);
}

Number range_length(const Case& test_case) {
  const auto value = [&](const char* name) { return test_case[name].passed_value(); };
  const Number steps = (value("end") - value("start")) / value("step");
  if (steps < 0) return NAN;
  return rules_of(test_case.op->family).terms_at_the_end == 1 ? std::floor(steps) + 1
                                                              : std::ceil(steps);
}

bool can_hold_range_end(DType out, Number end) {
  return is_integral(out) ? holds(out, std::trunc(end)) : std::isfinite(nearest_in(out, end));
}

}  // namespace opgauge
