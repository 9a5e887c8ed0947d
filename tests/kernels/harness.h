// Tensors and operator calls for tests, all through the public C interface.
#pragma once

#include <acl/acl.h>
#include <aclnn/opdev/op_errno.h>
#include <aclnnop/aclnn_le_scalar.h>
#include <aclnnop/aclnn_lerp_scalar.h>
#include <aclnnop/aclnn_lerp_tensor.h>
#include <aclnnop/aclnn_linspace.h>
#include <aclnnop/aclnn_logspace.h>
#include <aclnnop/aclnn_lt_tensor.h>
#include <aclnnop/aclnn_sinc.h>
#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "numbers.h"

namespace aclnn::test {

using Shape = std::vector<int64_t>;
using Bytes = std::vector<uint8_t>;

constexpr uint8_t kJunk = 0xa5;  // what fresh memory is filled with

// Throws with the library's message unless the status is success.
void check(int status);

// Whether a call gave this status, and a message that contains `text`.
testing::AssertionResult failed_with(int actual, int expected, const std::string& text);

using Memory = std::shared_ptr<void>;
Memory allocate(size_t bytes);

struct View {
  Shape shape{};
  Shape strides{};  // row-major if empty
  int64_t offset = 0;

  // Where each element is stored, in row-major order.
  std::vector<int64_t> offsets() const;
};

class Tensor {
 public:
  // On storage of its own, with one spare element at the end.
  Tensor(aclDataType dtype, const View& view);
  Tensor(aclDataType dtype, const View& view, const Numbers& values);
  static Tensor of(aclDataType dtype, const Numbers& values);
  static Tensor empty(aclDataType dtype, size_t length);

  // Another view of the same storage.
  Tensor alias(aclDataType dtype, const View& view) const;

  // A complex element takes two numbers.
  void write(const Numbers& values) const;
  Numbers read() const;
  Bytes storage() const;
  bool gaps_hold_junk() const;

  void* data() const { return memory_.get(); }
  operator aclTensor*() const { return handle_.get(); }

 private:
  void describe();

  aclDataType dtype_;
  View view_;
  size_t bytes_;
  Memory memory_;
  std::shared_ptr<aclTensor> handle_;
};

class Scalar {
 public:
  Scalar(aclDataType dtype, Number value);
  operator aclScalar*() const { return handle_.get(); }

 private:
  std::shared_ptr<aclScalar> handle_;
};

// An operator with its arguments bound. They must outlive it.
struct Call {
  std::function<aclnnStatus(uint64_t*, aclOpExecutor**)> phase_1;
  decltype(&aclnnSinc) phase_2;

  // Both phases, or throws. Returns the size of the workspace.
  uint64_t run() const;
  // The status of phase 1 alone. Throws if a failure wrote to either of its results.
  aclnnStatus plan() const;
};

Call bind_arguments(auto phase_1, decltype(&aclnnSinc) phase_2, const auto&... arguments) {
  return {[=](uint64_t* size, aclOpExecutor** executor) {
            return phase_1(arguments..., size, executor);
          },
          phase_2};
}

#define CALL(name, ...) bind_arguments(aclnn##name##GetWorkspaceSize, aclnn##name, __VA_ARGS__)

inline testing::AssertionResult is_refused(const Call& call, const std::string& text) {
  return failed_with(call.plan(), ACLNN_ERR_PARAM_INVALID, text);
}

Call lerps(aclTensor* self, aclTensor* end, aclScalar* weight, aclTensor* out);
Call inplace_lerps(aclTensor* self, aclTensor* end, aclScalar* weight);
Call lerp(aclTensor* self, aclTensor* end, aclTensor* weight, aclTensor* out);
Call inplace_lerp(aclTensor* self, aclTensor* end, aclTensor* weight);
Call le_scalar(aclTensor* self, aclScalar* other, aclTensor* out);
Call inplace_le_scalar(aclTensor* self, aclScalar* other);
Call lt_tensor(aclTensor* self, aclTensor* other, aclTensor* out);
Call inplace_lt_tensor(aclTensor* self, aclTensor* other);
Call sinc(aclTensor* self, aclTensor* out);
Call inplace_sinc(aclTensor* self);
Call logspace(aclScalar* start, aclScalar* end, int64_t steps, double base, aclTensor* result);
Call linspace(aclScalar* start, aclScalar* end, int64_t steps, aclTensor* out);

// One relation, in its four forms.
struct Comparison {
  std::string name;
  bool (*holds)(Number, Number);
  decltype(&lt_tensor) tensor;
  decltype(&inplace_lt_tensor) inplace_tensor;
  decltype(&le_scalar) scalar;
  decltype(&inplace_le_scalar) inplace_scalar;

  bool takes_complex() const { return name == "Eq" || name == "Ne"; }
};

std::vector<Comparison> comparisons();

testing::AssertionResult all_identical(const Numbers& actual, const Numbers& expected);

// Runs a test once on each Highway target that was compiled and that this CPU has.
class OnEachTarget : public testing::TestWithParam<std::string> {
 public:
  static std::vector<std::string> targets();
  // A library without threads of its own ignores this.
  static void use_threads(int count);

 protected:
  void SetUp() override;
  void TearDown() override;
};

// NOLINTBEGIN(bugprone-macro-parentheses): a class name cannot be parenthesized.
#define ACLNN_TEST_ON_EACH_TARGET(Suite)                                           \
  class Suite : public OnEachTarget {};                                            \
  INSTANTIATE_TEST_SUITE_P(Cpu, Suite, testing::ValuesIn(OnEachTarget::targets()), \
                           [](const auto& target) { return target.param; })
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace aclnn::test
