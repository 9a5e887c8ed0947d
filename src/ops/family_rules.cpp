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
  if (product != Product::kTorch || !contains({kUint16, kUint32, kUint64}, self))
    return std::nullopt;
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
  return product == Product::kTorch || is_rounded("start") || is_rounded("end");
}

}  // namespace

const FamilyRules& rules_of(Family family) {
  static constexpr std::array<FamilyRules, kFamilyNames.names.size()> kRules = {{
      {},
      {"self end weight out", lerp_type_mismatch, nullptr, lerp_grants_native, lerp_crash},
      {"self other out", comparison_type_mismatch, comparison_exemption},
      {"self out", sinc_type_mismatch, sinc_exemption, sinc_grants_native},
      {"start end steps base out", nullptr, logspace_exemption, logspace_grants_native, nullptr,
       logspace_inner_error},
      {"start end steps out", nullptr, linspace_exemption, linspace_grants_native},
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

bool can_hold_range_end(DType out, Number end) {
  return is_integral(out) ? holds(out, std::trunc(end)) : std::isfinite(nearest_in(out, end));
}

}  // namespace opgauge
