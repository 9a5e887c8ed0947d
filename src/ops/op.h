#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ops/contract.h"
#include "tensor/data_spec.h"

namespace opgauge {

struct Case;
class GoldenModel;

// One way to understand what an operator computes.
struct ReferenceVariant {
  std::string name;  // empty for the specified one
  std::shared_ptr<const GoldenModel> golden;
  bool (*is_known_on)(Product) = nullptr;  // null if any library may read it so
};

enum class Role {
  kInput,    // const aclTensor*
  kInPlace,  // aclTensor*, read and written
  kOutput,   // aclTensor*
  kScalar,   // const aclScalar*
  kCount,    // int64_t: the number of elements in the output
  kDouble,   // double
};

// One parameter of phase 1.
struct Argument {
  std::string name;  // as config keys spell it
  Role role;
  DTypes dtypes{};
  Number default_value = 0;
  // From the first tensor's type and, for a scalar, its value. Null means the first tensor's type.
  DType (*default_dtype)(DType first, Number value) = nullptr;

  bool is_read() const { return role == Role::kInput || role == Role::kInPlace; }
  bool is_written() const { return role == Role::kOutput || role == Role::kInPlace; }
  bool is_tensor() const { return is_read() || is_written(); }
  bool has_value() const { return role == Role::kScalar || role == Role::kDouble; }
  bool has_dtype() const { return is_tensor() || role == Role::kScalar; }
};

// Why something cannot be done, or nothing if it can.
using OptionalError = std::optional<std::string>;

// Misuses that an Ascend product answers otherwise than its page says: with the catch-all 561103,
// or even by accepting them.
struct KnownDeviation {
  std::string invalid_calls;  // a glob over their names
  bool may_accept = true;
};

// All that the tool knows about one entry point.
struct Op {
  std::string name;           // inplace_lerps
  std::string symbol;         // aclnnInplaceLerps
  std::string kernel_name{};  // less_equal: as TTK's kernel mode calls it, if it does
  std::vector<Argument> arguments;

  // Rules on types, beyond each argument's own list.
  std::function<OptionalError(const Case&)> refusal{};

  // The Ascend products that the vendor's page names, and what else a product need not run.
  std::vector<ProductSupport> support{};
  std::function<OptionalError(const Case&, Product)> exemption{};
  std::function<OptionalError(const Case&)> ascend_crash{};
  std::function<bool(const Case&)> ascend_inner_error{};
  std::vector<KnownDeviation> known_deviations{};

  // Whether a known product is allowed `native` in place of `formula`. Null means never.
  std::function<bool(const Case&, Product)> grants_native{};

  // The golden model; then any other reading that honest libraries are known to take.
  std::function<std::vector<ReferenceVariant>(const Case&)> variants{};

  // Null means uniform(-5..5).
  std::function<DataSpec(const Case&)> default_data{};

  // No tolerance applies to its results.
  bool is_exact = false;

  // The place of the tensor that plain `dtype`, `shape` and `layout` describe.
  size_t first_tensor() const;
};

// The same operator, writing over its first argument.
Op in_place(Op op);

const std::vector<Op>& all_ops();

// Takes inplace_lerps, InplaceLerps or aclnnInplaceLerps, in any letter case.
const Op& parse_op(std::string_view text);
const Op* find_op(std::string_view text);  // null for an unknown name

// bool, the signed integers, uint8 and the floating types.
const DTypes& real_dtypes();

// One function for each file of this folder that defines a family.
std::vector<Op> lerp_ops();
std::vector<Op> comparison_ops();
std::vector<Op> sinc_ops();
std::vector<Op> logspace_ops();
std::vector<Op> linspace_ops();

}  // namespace opgauge
