#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/names.h"
#include "tensor/dtype.h"

namespace opgauge {

struct Case;

// Whose word a backend is held to. Its contract is the set of cases that it may not refuse.
enum class Product { kFull, kTorch, k910, kA2, kA3, k310P, k310B, k950, kUnknown };

inline constexpr EnumNames<Product, 9> kContractNames{
    "contract", {"full", "torch", "910", "a2", "a3", "310p", "310b", "950", "loosest"}};

// An Ascend product that is documented to have an operator.
struct Listing {
  Product product;
  DTypes lacks{};  // of the types that the operator takes
};

inline bool is_ascend(Product product) { return product > Product::kTorch; }

// From the answer of aclrtGetSocName().
Product product_of(std::string_view soc_name);

// Whether the product's only overflow mode is saturation.
bool always_saturates(Product product);

// Why the case must not be tried: the product is known to accept it, and then to fault.
std::optional<std::string> hazard(const Case& test, Product product);

// Why the product may refuse this case, or nothing if it must run it.
std::optional<std::string> exemption(const Case& test, Product product);

}  // namespace opgauge
