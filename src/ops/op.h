#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/names.h"
#include "tensor/dtype.h"

namespace opgauge {

// The role says how phase 1 takes an argument.
enum class Role : uint8_t {
  kInput,    // const aclTensor*
  kInPlace,  // aclTensor*, read and written
  kOutput,   // aclTensor*
  kScalar,   // const aclScalar*
  kCount,    // int64_t, the number of elements in the output
  kValue,    // bool, int8_t, float or another number, by value
};

// An argument whose dtype is not stated gets one by a rule, from the first tensor's dtype.
enum class DtypeRule : uint8_t { kSame, kBool, kFp32, kFloating, kComparand, kRangeEnd };
inline constexpr EnumNames<DtypeRule, 6> kDtypeRuleNames{
    "dtype rule", {"same", "bool", "fp32", "floating", "comparand", "range end"}};

// An Argument is one parameter of phase 1.
struct Argument {
  std::string name;
  Role role = Role::kInput;
  DTypes dtypes{};
  Number default_value = 0;
  DtypeRule default_dtype = DtypeRule::kSame;
  // A count or a value is passed as this type.
  DType c_type = DType::kInt64;

  bool is_read() const { return role == Role::kInput || role == Role::kInPlace; }
  bool is_written() const { return role == Role::kOutput || role == Role::kInPlace; }
  bool is_tensor() const { return is_read() || is_written(); }
  bool has_value() const { return role == Role::kScalar || role == Role::kValue; }
  bool has_dtype() const { return is_tensor() || role == Role::kScalar; }
};

// A backend must match the documented support of one product. That support is its contract.
enum class Product : uint8_t { kFull, kTorch, k910, kA2, kA3, k310P, k310B, k950, kUnknown };
inline constexpr EnumNames<Product, 9> kContractNames{
    "contract", {"full", "torch", "910", "a2", "a3", "310p", "310b", "950", "loosest"}};

// The vendor documents that this Ascend product has the operator, without the dtypes in `lacks`.
struct ProductSupport {
  Product product = Product::kUnknown;
  DTypes lacks{};
};

// Ascend answers the invalid calls that match the glob with the catch-all status 561103, against
// its own documentation. With `may_accept`, Ascend may also accept them.
struct KnownDeviation {
  std::string glob;
  bool may_accept = true;
};

// A family picks the hand-written rules in ops/family_rules.cpp, and the model in golden/.
enum class Family : uint8_t { kNone, kLerp, kComparison, kSinc, kLogSpace, kLinspace };
inline constexpr EnumNames<Family, 6> kFamilyNames{
    "family", {"none", "lerp", "comparison", "sinc", "logspace", "linspace"}};

enum class Relation : uint8_t { kLt, kLe, kGt, kGe, kEq, kNe };
inline constexpr EnumNames<Relation, 6> kRelationNames{"relation",
                                                       {"lt", "le", "gt", "ge", "eq", "ne"}};

// An Op defines one entry point. It is plain data, so it can be read from a file and sent to a
// worker. docs/new-operator.md explains each field.
struct Op {
  std::string name;           // inplace_lerps
  std::string symbol;         // aclnnInplaceLerps
  std::string kernel_name{};  // less_equal
  std::vector<Argument> arguments{};
  Family family = Family::kNone;
  Relation relation = Relation::kEq;
  bool is_exact = false;
  bool needs_ties = false;
  std::vector<ProductSupport> support{};
  std::vector<KnownDeviation> known_deviations{};
  uint64_t definition_hash = 0;

  // The keys `dtype`, `shape` and `layout` describe the argument at `first_tensor`. It is the input
  // called `self`, or else the first input, or else the first output.
  size_t first_tensor = 0;
  // The other_* columns describe the argument called `other`, or else the next input.
  std::optional<size_t> other_operand{};
};

// A dump holds one file for each input, whose `stem` is "input", and two for each output: "result"
// and "golden". The stem or the name is left out where the other is enough.
inline std::string dump_file(const Op& op, const Argument& argument, const std::string& stem) {
  const bool is_first_output =
      &argument == &*std::ranges::find_if(op.arguments, &Argument::is_written);
  if (stem == "input" && argument.name != "result" && argument.name != "golden")
    return argument.name + ".npy";
  return stem + (stem != "input" && is_first_output ? "" : "." + argument.name) + ".npy";
}

}  // namespace opgauge
