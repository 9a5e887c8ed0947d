// A call to the CPU library, laid open so that a fault can be planted in it.
#pragma once

#include <aclnn/acl_meta.h>

#include <algorithm>
#include <complex>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/dtype.h"

namespace planted {

using Real = long double;
using Number = std::complex<Real>;

// While set, `as` gives the largest finite value for infinity, and 0 for NaN.
extern bool saturating;

// A C cast, with a defined result for most values that an integer type cannot hold.
template <class T, class R>
T cast(R value) {
  if constexpr (std::is_integral_v<T>) {
    return value < 0 ? static_cast<T>(static_cast<int64_t>(value))
                     : static_cast<T>(static_cast<uint64_t>(value));
  } else {
    return aclnn::convert<T>(value);
  }
}

// This gives the value of the type that such a cast gives.
template <class R>
[[gnu::flatten]] inline R as(aclDataType dtype, R value) {
  const R result =
      aclnn::visit_dtype(dtype, [&]<class T>(T) { return aclnn::convert<R>(cast<T>(value)); });
  if (!saturating || std::isfinite(result)) return result;
  if (std::isnan(result)) return 0;
  const R largest = dtype == ACL_FLOAT16 ? 65504 : (dtype == ACL_DOUBLE ? 0x1.FFp1023 : 0x1.FEp127);
  return std::copysign(largest, result);
}

Number load(aclDataType dtype, const void* from);
bool is_floating(aclDataType dtype);
bool is_complex(aclDataType dtype);

struct Scalar {
  aclDataType dtype;
  Real value;
  const aclScalar* handle = nullptr;
};

// This gives what a scalar holds now. A scalar that has been destroyed holds 0.
Real value_in(const aclScalar* handle);

struct Tensor {
  explicit Tensor(const aclTensor* handle);

  // This follows a rebinding.
  void read_address();

  int64_t count() const;
  int64_t element_size() const;
  bool is_contiguous() const;

  // This finds element number `index` of the tensor, broadcast to `over`.
  std::byte* at(int64_t index, const std::vector<int64_t>& over) const;
  std::byte* at(int64_t index) const { return at(index, shape); }
  Number get(int64_t index) const { return load(dtype, at(index)); }
  void set(int64_t index, Number value) const;

  std::vector<std::byte> bytes() const;  // The elements are packed.
  void set_bytes(const std::vector<std::byte>& packed) const;

  const aclTensor* source;
  aclDataType dtype = ACL_DT_UNDEFINED;
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
  int64_t offset = 0;
  std::byte* data = nullptr;  // This points to the first element.
};

struct Element {
  int64_t index;
  Number self;
  Number other;
  Real a;  // a and b are the real parts of those two.
  Real b;
  Real weight;   // The weight is the third input.
  Number right;  // The CPU library gave this.
};

// A fault keeps its Memo from one launch of an executor to the next.
struct Memo {
  int64_t launches = 0;
  std::vector<std::byte> answer;
  std::byte* workspace = nullptr;
  std::optional<Real> scalar;
  std::vector<int64_t> strides;
};

struct Call {
  std::string op;  // The name is Lerps, whether in place or not.
  bool in_place = false;
  std::vector<Tensor> tensors{};  // The output is the last tensor, or in place the first.
  std::vector<Scalar> scalars{};
  double base = 0;
  bool repeatable = false;
  std::byte* workspace = nullptr;
  const void* stream = nullptr;
  std::function<void()> run{};    // This is the CPU library's phase 2.
  aclnnStatus* status = nullptr;  // Phase 2 will return this.
  std::shared_ptr<Memo> memo = std::make_shared<Memo>();

  const Tensor& out() const { return in_place ? tensors.front() : tensors.back(); }
  size_t input_count() const { return tensors.size() - (in_place ? 0 : 1); }
  aclDataType dtype() const { return tensors.front().dtype; }
  Real scalar() const { return scalars.front().value; }

  // This runs the call, and then replaces each element for which `change` gives a value.
  using Change = std::function<std::optional<Number>(const Call&, const Element&)>;
  void rewrite(const Change& change) const;

  // This runs the call, but leaves the elements from `first` on as they were.
  void run_only_below(int64_t first) const;
};

}  // namespace planted
