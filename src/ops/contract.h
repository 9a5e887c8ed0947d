#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.h"
#include "tensor/dtype.h"

namespace opgauge {

struct Case;
struct Op;

// Whose word a backend is held to. Its contract is the set of cases that it may not refuse.
enum class Product { kFull, kTorch, k910, kA2, kA3, k310P, k310B, k950, kUnknown };

inline constexpr EnumNames<Product, 9> kContractNames{
    "contract", {"full", "torch", "910", "a2", "a3", "310p", "310b", "950", "loosest"}};

// An Ascend product that is documented to have an operator.
struct ProductSupport {
  Product product;
  DTypes lacks{};  // of the types that the operator takes
};

// The A2, the A3, the 950, and some of the older products, none of which has bf16.
std::vector<ProductSupport> from_a2_and(const std::vector<Product>& older,
                                        const DTypes& all_lack = {}, const DTypes& older_lack = {});

inline bool is_ascend(Product product) { return product > Product::kTorch; }
inline bool is_before_950(Product product) { return is_ascend(product) && product < Product::k950; }

// The A3 has the same cores.
inline bool has_a2_cores(Product product) {
  return product == Product::kA2 || product == Product::kA3;
}

// From the answer of aclrtGetSocName().
Product product_of(std::string_view soc_name);

// Whether the product's only overflow mode is saturation.
bool always_saturates(Product product);

// Why the case must not be tried: the product is known to accept it, and then to fault.
std::optional<std::string> known_crash(const Case& test_case, Product product);

// Why the product may refuse this case, or nothing if it must run it.
std::optional<std::string> exemption(const Case& test_case, Product product);

// Whether this is a valid case that Ascend is known to refuse with an inner error, 561xxx.
bool may_give_inner_error(const Case& test_case, Product product);

// Whether the vendor's current page for the operator leaves out this known Ascend product.
bool is_documented_to_lack(const Op& op, Product product);

// Whether the product is known to compute this case less exactly than `formula` allows.
bool grants_native(const Case& test_case, Product product);

}  // namespace opgauge
