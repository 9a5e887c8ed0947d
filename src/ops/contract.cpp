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

bool uses_any(const Case& test, const DTypes& dtypes) {
  return std::ranges::any_of(test.operands, [&](const Operand& operand) {
    return operand.argument->has_dtype() && contains(dtypes, operand.dtype);
  });
}

// The rank that is left when neighbouring axes that broadcast alike are merged.
size_t merged_rank(const Case& test) {
  const Shape& full = test.output().shape;
  size_t rank = 0;
  std::vector<bool> previous;
  for (size_t back = 1; back <= full.size(); ++back) {
    std::vector<bool> repeats;
    for (const Operand* input : test.inputs()) {
      const Shape& shape = input->shape;
      const int64_t size = back > shape.size() ? 1 : shape[shape.size() - back];
      repeats.push_back(size != full[full.size() - back]);
    }
    rank += repeats == previous ? 0 : 1;
    previous = repeats;
  }
  return rank;
}

Objection ascend_exemption(const Case& test, Product product) {
  const auto listing = std::ranges::find(test.op->listings, product, &Listing::product);
  if (listing == test.op->listings.end()) return "the operator is not listed for this product";
  for (const DType dtype : listing->lacks) {
    if (uses_any(test, {dtype})) return "this product has no " + name_of(dtype);
  }
  return std::nullopt;
}

}  // namespace

std::vector<Listing> from_a2_and(const std::vector<Product>& older, const DTypes& all_lack,
                                 const DTypes& older_lack) {
  std::vector<Listing> listings = {{kA2, all_lack}, {kA3, all_lack}, {k950, all_lack}};
  for (const Product product : older) {
    listings.push_back({product, DTypes{DType::kBf16} + all_lack + older_lack});
  }
  return listings;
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

Objection hazard(const Case& test, Product product) {
  using enum DType;
  if (!is_ascend(product) || product == kUnknown) return std::nullopt;
  if (uses_any(test, {kFp64, kInt16, kUint16, kUint64, kComplex64, kComplex128}) &&
      merged_rank(test) >= 6) {
    return "this type cannot broadcast over six groups of axes";
  }
  return test.op->ascend_hazard ? test.op->ascend_hazard(test) : std::nullopt;
}

Objection exemption(const Case& test, Product product) {
  if (Objection objection = test.type_mismatch()) return objection;
  if (product == kFull) return std::nullopt;
  if (product == kUnknown) return "nothing is promised of an unknown SoC";
  if (is_ascend(product)) {
    if (Objection objection = ascend_exemption(test, product)) return objection;
  }
  return test.op->exemption ? test.op->exemption(test, product) : std::nullopt;
}

bool may_give_inner_error(const Case& test, Product product) {
  return is_ascend(product) && test.op->ascend_inner_error && test.op->ascend_inner_error(test);
}

bool is_documented_to_lack(const Op& op, Product product) {
  return is_ascend(product) && product != kUnknown &&
         std::ranges::count(op.listings, product, &Listing::product) == 0;
}

bool grants_native(const Case& test, Product product) {
  if (product == kFull || product == kUnknown) return false;
  return test.op->grants_native && test.op->grants_native(test, product);
}

}  // namespace opgauge
