#include "ops/contract.h"

#include <algorithm>
#include <array>

#include "ops/family_rules.h"
#include "ops/promotion.h"

namespace opgauge {
namespace {

using enum Product;

// The first match wins. A bare "Ascend910B" is a first-generation chip, and an A2 has a digit more.
constexpr std::array<std::pair<std::string_view, Product>, 14> kSocPrefixes = {{
    {"opgauge-", kFull},
    {"torch-cuda", kTorchCuda},
    {"torch-", kTorch},
    {"Ascend910B1", kA2},
    {"Ascend910B2", kA2},
    {"Ascend910B3", kA2},
    {"Ascend910B4", kA2},
    {"Ascend910_93", kA3},
    {"Ascend910_95", k950},
    {"Ascend950", k950},
    {"Ascend310P", k310P},
    {"Ascend310B", k310B},
    {"Ascend910A", k910},
    {"Ascend910Pr", k910},
}};

bool uses_any(const Case& test_case, const DTypes& dtypes) {
  return std::ranges::any_of(test_case.operands, [&](const Operand& operand) {
    return operand.argument->has_dtype() && contains(dtypes, operand.dtype);
  });
}

// This is the rank that is left when neighbouring axes that broadcast alike are merged.
size_t merged_rank(const Case& test_case) {
  const Shape& full = test_case.first_output().shape;
  size_t rank = 0;
  std::vector<bool> previous;
  for (size_t back = 1; back <= full.size(); ++back) {
    std::vector<bool> repeats;
    for (const Operand* input : test_case.inputs()) {
      const Shape& shape = input->shape;
      const int64_t size = back > shape.size() ? 1 : shape[shape.size() - back];
      repeats.push_back(size != full[full.size() - back]);
    }
    rank += repeats == previous ? 0 : 1;
    previous = repeats;
  }
  return rank;
}

bool has_usual_dtypes(const Case& test_case) {
  const Operand& first = test_case.first_tensor();
  return std::ranges::all_of(test_case.operands, [&](const Operand& operand) {
    const Argument& argument = *operand.argument;
    if (argument.is_written()) return operand.dtype == natural_dtype(test_case, operand);
    if (argument.role == Role::kScalar && kind_of(operand.dtype) > kind_of(first.dtype))
      return false;
    return !argument.has_dtype() ||
           operand.dtype == usual_dtype(argument, first.dtype, operand.value) ||
           rules_of(test_case.op->family).scalar_dtype != nullptr;
  });
}

bool is_broadcast(const Case& test_case) {
  return test_case.op->is_elementwise &&
         std::ranges::any_of(test_case.inputs(), [&](const Operand* input) {
           return input->argument->is_shaped_freely() &&
                  input->shape != test_case.first_output().shape;
         });
}

OptionalError ascend_exemption(const Case& test_case, Product product) {
  const auto support = std::ranges::find(test_case.op->support, product, &ProductSupport::product);
  if (support == test_case.op->support.end()) return "the operator is not listed for this product";
  for (const DType dtype : support->lacks) {
    if (uses_any(test_case, {dtype})) return "this product has no " + name_of(dtype);
  }
  if (test_case.op->is_tuned()) return std::nullopt;
  // The pages list dtypes for the A2, and do not say which of them go together.
  if (!has_usual_dtypes(test_case)) return "mixed dtypes are optional";
  const DType first = test_case.first_tensor().dtype;
  const DTypes& listed = test_case.first_tensor().argument->dtypes;
  const DTypes common =
      contains(listed, DType::kFp32) ? DTypes{DType::kFp16, DType::kFp32} : DTypes{DType::kInt32};
  if (has_a2_cores(product) || contains(common, first)) return std::nullopt;
  return "this product is only known to have " + names_of(common);
}

}  // namespace

Product product_of(std::string_view soc_name) {
  if (soc_name == "Ascend910B") return k910;
  for (const auto& [prefix, product] : kSocPrefixes) {
    if (soc_name.starts_with(prefix)) return product;
  }
  return kUnknown;
}

OptionalError type_mismatch(const Case& test_case) {
  const auto rule = rules_of(test_case.op->family).type_mismatch;
  if (rule != nullptr) return rule(test_case);
  return test_case.op->family == Family::kNone ? formula_mismatch(test_case) : std::nullopt;
}

OptionalError known_crash(const Case& test_case, Product product) {
  using enum DType;
  if (!is_ascend(product) || product == kUnknown) return std::nullopt;
  if (uses_any(test_case, {kFp64, kInt16, kUint16, kUint64, kComplex64, kComplex128}) &&
      test_case.op->is_elementwise && merged_rank(test_case) >= 6) {
    return "this type cannot broadcast over six groups of axes";
  }
  const auto rule = rules_of(test_case.op->family).ascend_crash;
  return rule != nullptr ? rule(test_case) : std::nullopt;
}

OptionalError exemption(const Case& test_case, Product product) {
  if (OptionalError error = type_mismatch(test_case)) return error;
  const Op& op = *test_case.op;
  if (!op.broadcasts && is_broadcast(test_case)) return "broadcasting is optional";
  if (product == kFull || op.is_declared) return std::nullopt;
  if (is_torch(product) && !op.is_tuned())
    return "PyTorch decides which dtypes and values it takes";
  if (product == kUnknown) return "nothing is promised of an unknown SoC";
  if (is_ascend(product)) {
    if (OptionalError error = ascend_exemption(test_case, product)) return error;
  }
  const auto rule = rules_of(test_case.op->family).exemption;
  return rule != nullptr ? rule(test_case, product) : std::nullopt;
}

bool may_give_inner_error(const Case& test_case, Product product) {
  const auto rule = rules_of(test_case.op->family).ascend_inner_error;
  return is_ascend(product) && rule != nullptr && rule(test_case);
}

bool is_held_to(const Op& op, Product product) {
  return op.is_declared || op.is_listed_for(product) || (is_torch(product) && op.is_shipped);
}

bool is_documented_to_lack(const Op& op, Product product) {
  return is_ascend(product) && product != kUnknown && op.is_shipped && !is_held_to(op, product);
}

bool grants_native(const Case& test_case, Product product) {
  if (product == kFull || product == kUnknown) return false;
  const auto rule = rules_of(test_case.op->family).grants_native;
  return rule != nullptr && rule(test_case, product);
}

}  // namespace opgauge
