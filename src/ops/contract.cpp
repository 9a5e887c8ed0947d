#include "ops/contract.h"

#include <algorithm>
#include <array>

#include "ops/case.h"

namespace opgauge {
namespace {

using enum Product;

// First match wins. A bare "Ascend910B" is a first-generation chip; A2 has a digit after the B.
constexpr std::array<std::pair<std::string_view, Product>, 13> kSocPrefixes = {{
    {"opgauge-", kFull},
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

// The rank that is left when neighbouring axes that broadcast alike are merged.
size_t merged_rank(const Case& test_case) {
  const Shape& full = test_case.output().shape;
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

OptionalError ascend_exemption(const Case& test_case, Product product) {
  const auto listing = std::ranges::find(test_case.op->support, product, &ProductSupport::product);
  if (listing == test_case.op->support.end()) return "the operator is not listed for this product";
  for (const DType dtype : listing->lacks) {
    if (uses_any(test_case, {dtype})) return "this product has no " + name_of(dtype);
  }
  return std::nullopt;
}

}  // namespace

std::vector<ProductSupport> from_a2_and(const std::vector<Product>& older, const DTypes& all_lack,
                                        const DTypes& older_lack) {
  std::vector<ProductSupport> support = {{kA2, all_lack}, {kA3, all_lack}, {k950, all_lack}};
  for (const Product product : older) {
    support.push_back({product, DTypes{DType::kBf16} + all_lack + older_lack});
  }
  return support;
}

Product product_of(std::string_view soc_name) {
  if (soc_name == "Ascend910B") return k910;
  for (const auto& [prefix, product] : kSocPrefixes) {
    if (soc_name.starts_with(prefix)) return product;
  }
  return kUnknown;
}

bool always_saturates(Product product) {
  return product == k910 || product == k310P || product == k310B;
}

OptionalError known_crash(const Case& test_case, Product product) {
  using enum DType;
  if (!is_ascend(product) || product == kUnknown) return std::nullopt;
  if (uses_any(test_case, {kFp64, kInt16, kUint16, kUint64, kComplex64, kComplex128}) &&
      merged_rank(test_case) >= 6) {
    return "this type cannot broadcast over six groups of axes";
  }
  return test_case.op->ascend_crash ? test_case.op->ascend_crash(test_case) : std::nullopt;
}

OptionalError exemption(const Case& test_case, Product product) {
  if (OptionalError error = test_case.type_mismatch()) return error;
  if (product == kFull) return std::nullopt;
  if (product == kUnknown) return "nothing is promised of an unknown SoC";
  if (is_ascend(product)) {
    if (OptionalError error = ascend_exemption(test_case, product)) return error;
  }
  return test_case.op->exemption ? test_case.op->exemption(test_case, product) : std::nullopt;
}

bool may_give_inner_error(const Case& test_case, Product product) {
  return is_ascend(product) && test_case.op->ascend_inner_error &&
         test_case.op->ascend_inner_error(test_case);
}

bool is_documented_to_lack(const Op& op, Product product) {
  return is_ascend(product) && product != kUnknown &&
         std::ranges::count(op.support, product, &ProductSupport::product) == 0;
}

bool grants_native(const Case& test_case, Product product) {
  if (product == kFull || product == kUnknown) return false;
  return test_case.op->grants_native && test_case.op->grants_native(test_case, product);
}

}  // namespace opgauge
