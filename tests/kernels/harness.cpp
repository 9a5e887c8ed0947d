#include "harness.h"

#include <aclnnop/aclnn_eq_scalar.h>
#include <aclnnop/aclnn_eq_tensor.h>
#include <aclnnop/aclnn_ge_scalar.h>
#include <aclnnop/aclnn_ge_tensor.h>
#include <aclnnop/aclnn_gt_scalar.h>
#include <aclnnop/aclnn_gt_tensor.h>
#include <aclnnop/aclnn_le_tensor.h>
#include <aclnnop/aclnn_lt_scalar.h>
#include <aclnnop/aclnn_ne_scalar.h>
#include <aclnnop/aclnn_ne_tensor.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>

namespace aclnn::test {
namespace {

std::string recent_message() {
  const char* message = aclGetRecentErrMsg();
  return message == nullptr ? "" : message;
}

aclDataType part_type(aclDataType dtype) {
  if (!is_complex(dtype)) return dtype;
  return dtype == ACL_COMPLEX64 ? ACL_FLOAT : ACL_DOUBLE;
}

// Where each number of a view starts, in bytes.
std::vector<size_t> positions(aclDataType dtype, const View& view) {
  const size_t size = aclDataTypeSize(dtype);
  std::vector<size_t> result;
  for (const int64_t offset : view.offsets()) {
    result.push_back(offset * size);
    if (is_complex(dtype)) result.push_back(offset * size + size / 2);
  }
  return result;
}

}  // namespace

void check(int status) {
  if (status != 0) throw std::runtime_error(std::to_string(status) + ": " + recent_message());
}

testing::AssertionResult failed_with(int actual, int expected, const std::string& text) {
  const std::string message = recent_message();
  if (actual == expected && message.find(text) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << actual << ", message \"" << message << '"';
}

Memory allocate(size_t bytes) {
  if (bytes == 0) return nullptr;
  void* pointer = nullptr;
  check(aclrtMalloc(&pointer, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  check(aclrtMemset(pointer, bytes, kJunk, bytes));
  return {pointer, aclrtFree};
}

std::vector<int64_t> View::offsets() const {
  std::vector<int64_t> result = {offset};
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    std::vector<int64_t> longer;
    longer.reserve(result.size() * shape[dim]);
    for (const int64_t start : result) {
      for (int64_t i = 0; i < shape[dim]; ++i) {
        longer.push_back(strides.empty() ? (start - offset) * shape[dim] + i + offset
                                         : start + i * strides[dim]);
      }
    }
    result = std::move(longer);
  }
  return result;
}

Tensor::Tensor(aclDataType dtype, const View& view) : dtype_(dtype), view_(view) {
  const auto offsets = view.offsets();
  bytes_ = (offsets.empty() ? 1 : offsets.back() + 2) * aclDataTypeSize(dtype);
  memory_ = allocate(bytes_);
  describe();
}

Tensor::Tensor(aclDataType dtype, const View& view, const Numbers& values) : Tensor(dtype, view) {
  write(values);
}

Tensor Tensor::of(aclDataType dtype, const Numbers& values) {
  return {dtype, {{std::ssize(values) / (is_complex(dtype) ? 2 : 1)}}, values};
}

Tensor Tensor::empty(aclDataType dtype, size_t length) {
  return {dtype, {{static_cast<int64_t>(length)}}};
}

Tensor Tensor::alias(aclDataType dtype, const View& view) const {
  Tensor other = *this;
  other.dtype_ = dtype;
  other.view_ = view;
  other.describe();
  return other;
}

void Tensor::describe() {
  const auto storage = static_cast<int64_t>(bytes_ / aclDataTypeSize(dtype_));
  const int64_t* strides = view_.strides.empty() ? nullptr : view_.strides.data();
  handle_.reset(aclCreateTensor(view_.shape.data(), view_.shape.size(), dtype_, strides,
                                view_.offset, ACL_FORMAT_ND, &storage, 1, data()),
                aclDestroyTensor);
}

Bytes Tensor::storage() const {
  Bytes bytes(bytes_);
  check(aclrtMemcpy(bytes.data(), bytes_, data(), bytes_, ACL_MEMCPY_DEVICE_TO_HOST));
  return bytes;
}

void Tensor::write(const Numbers& values) const {
  const aclDataType part = part_type(dtype_);
  Bytes bytes = storage();
  size_t next = 0;
  for (const size_t position : positions(dtype_, view_)) {
    const uint64_t bits = encode(part, values.at(next++));
    std::memcpy(&bytes.at(position), &bits, aclDataTypeSize(part));
  }
  check(aclrtMemcpy(data(), bytes_, bytes.data(), bytes_, ACL_MEMCPY_HOST_TO_DEVICE));
}

Numbers Tensor::read() const {
  const aclDataType part = part_type(dtype_);
  const Bytes bytes = storage();
  Numbers values;
  for (const size_t position : positions(dtype_, view_)) {
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes.at(position), aclDataTypeSize(part));
    values.push_back(decode(part, bits));
  }
  return values;
}

bool Tensor::gaps_hold_junk() const {
  Bytes bytes = storage();
  for (const size_t position : positions(dtype_, view_)) {
    std::memset(&bytes.at(position), kJunk, aclDataTypeSize(part_type(dtype_)));
  }
  return bytes == Bytes(bytes_, kJunk);
}

Scalar::Scalar(aclDataType dtype, Number value) {
  std::array<uint64_t, 2> bits = {encode(part_type(dtype), value), 0};
  handle_.reset(aclCreateScalar(bits.data(), dtype), aclDestroyScalar);
}

uint64_t Call::run() const {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  check(phase_1(&size, &executor));
  const Memory workspace = allocate(size);
  check(phase_2(workspace.get(), size, executor, nullptr));
  check(aclrtSynchronizeStream(nullptr));
  return size;
}

aclnnStatus Call::plan() const {
  constexpr uint64_t kUnwritten = 12345;
  uint64_t size = kUnwritten;
  aclOpExecutor* executor = nullptr;
  const aclnnStatus status = phase_1(&size, &executor);
  if (status == ACLNN_SUCCESS) return aclDestroyAclOpExecutor(executor);
  if (size != kUnwritten || executor != nullptr)
    throw std::logic_error("a failed call wrote a result");
  return status;
}

Call lerps(aclTensor* self, aclTensor* end, aclScalar* weight, aclTensor* out) {
  return CALL(Lerps, self, end, weight, out);
}

Call inplace_lerps(aclTensor* self, aclTensor* end, aclScalar* weight) {
  return CALL(InplaceLerps, self, end, weight);
}

Call lerp(aclTensor* self, aclTensor* end, aclTensor* weight, aclTensor* out) {
  return CALL(Lerp, self, end, weight, out);
}

Call inplace_lerp(aclTensor* self, aclTensor* end, aclTensor* weight) {
  return CALL(InplaceLerp, self, end, weight);
}

Call le_scalar(aclTensor* self, aclScalar* other, aclTensor* out) {
  return CALL(LeScalar, self, other, out);
}

Call inplace_le_scalar(aclTensor* self, aclScalar* other) {
  return CALL(InplaceLeScalar, self, other);
}

Call lt_tensor(aclTensor* self, aclTensor* other, aclTensor* out) {
  return CALL(LtTensor, self, other, out);
}

Call inplace_lt_tensor(aclTensor* self, aclTensor* other) {
  return CALL(InplaceLtTensor, self, other);
}

Call sinc(aclTensor* self, aclTensor* out) { return CALL(Sinc, self, out); }

Call inplace_sinc(aclTensor* self) { return CALL(InplaceSinc, self); }

Call logspace(aclScalar* start, aclScalar* end, int64_t steps, double base, aclTensor* result) {
  return CALL(LogSpace, start, end, steps, base, result);
}

Call linspace(aclScalar* start, aclScalar* end, int64_t steps, aclTensor* out) {
  return CALL(Linspace, start, end, steps, out);
}

// NOLINTBEGIN(bugprone-macro-parentheses): neither a name nor an operator can be parenthesized.
#define BIND(Name) [](auto... arguments) { return CALL(Name, arguments...); }
#define COMPARISON(Name, relation)                                                   \
  Comparison {                                                                       \
    #Name, [](Number a, Number b) { return a relation b; }, BIND(Name##Tensor),      \
        BIND(Inplace##Name##Tensor), BIND(Name##Scalar), BIND(Inplace##Name##Scalar) \
  }
// NOLINTEND(bugprone-macro-parentheses)

std::vector<Comparison> comparisons() {
  return {COMPARISON(Lt, <),  COMPARISON(Le, <=), COMPARISON(Gt, >),
          COMPARISON(Ge, >=), COMPARISON(Eq, ==), COMPARISON(Ne, !=)};
}

testing::AssertionResult all_identical(const Numbers& actual, const Numbers& expected) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " values for " << expected.size();
  }
  const auto [wrong, right] = std::ranges::mismatch(actual, expected, identical);
  if (wrong == actual.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "value " << wrong - actual.begin() << " is " << *wrong << ", not " << *right;
}

}  // namespace aclnn::test
