#include <algorithm>

#include "harness.h"

namespace aclnn::test {
namespace {

ACLNN_TEST_ON_EACH_TARGET(Compare);

const DTypes kWideUnsigned = {ACL_UINT16, ACL_UINT32, ACL_UINT64};

// The value as it enters a comparison in `common`; integers all meet in a type that holds both.
Number as_operand(aclDataType own, aclDataType common, Number value) {
  if (own == ACL_BOOL) return value != 0 ? 1 : 0;
  if (!is_float(common)) return value;
  return round_to(common, common == ACL_DOUBLE ? value : round_to(ACL_FLOAT, value));
}

aclDataType common_of_tensors(aclDataType a, aclDataType b) {
  if (a == b || !is_float(b)) return a;
  if (!is_float(a)) return b;
  return a == ACL_DOUBLE || b == ACL_DOUBLE ? ACL_DOUBLE : ACL_FLOAT;
}

void expect_lt_of_all_pairs(aclDataType a_type, const Numbers& a, aclDataType b_type,
                            const Numbers& b) {
  const Tensor out(ACL_BOOL, {{std::ssize(a), std::ssize(b)}});
  lt_tensor(Tensor(a_type, {{std::ssize(a), 1}}, a), Tensor::of(b_type, b), out).run();
  const aclDataType common = common_of_tensors(a_type, b_type);
  Numbers expected;
  for (const Number x : a) {
    for (const Number y : b)
      expected.push_back(as_operand(a_type, common, x) < as_operand(b_type, common, y) ? 1 : 0);
  }
  EXPECT_TRUE(all_identical(out.read(), expected)) << "dtypes " << a_type << ", " << b_type;
}

void expect_le_of_each_scalar(aclDataType dtype, const Numbers& values, aclDataType scalar_type,
                              const Numbers& scalars) {
  const Tensor self = Tensor::of(dtype, values);
  const aclDataType common = !is_float(dtype) && is_float(scalar_type) ? ACL_FLOAT : dtype;
  for (const Number scalar : scalars) {
    const Tensor out = Tensor::empty(ACL_BOOL, values.size());
    le_scalar(self, Scalar(scalar_type, scalar), out).run();
    const Number limit = as_operand(scalar_type, common, scalar);
    Numbers expected;
    for (const Number x : values) expected.push_back(as_operand(dtype, common, x) <= limit ? 1 : 0);
    ASSERT_TRUE(all_identical(out.read(), expected))
        << "dtypes " << dtype << ", " << scalar_type << "; scalar " << scalar;
  }
}

TEST_P(Compare, LtTensorPromotesEveryPairOfTypes) {
  for (const aclDataType a : kReals) {
    for (const aclDataType b : kReals)
      expect_lt_of_all_pairs(a, special_values(a), b, special_values(b));
  }
  for (const aclDataType dtype : kWideUnsigned) {
    expect_lt_of_all_pairs(dtype, special_values(dtype), dtype, special_values(dtype));
  }
}

TEST_P(Compare, LeScalarPromotesEveryPairOfTypes) {
  for (const aclDataType a : kReals) {
    for (const aclDataType b : kReals)
      expect_le_of_each_scalar(a, special_values(a), b, special_values(b));
  }
  expect_le_of_each_scalar(ACL_UINT16, special_values(ACL_UINT16), ACL_UINT16,
                           special_values(ACL_UINT16));
}

TEST_P(Compare, OrdersEvery16BitValue) {
  for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16}) {
    expect_lt_of_all_pairs(dtype, {-kInf, 0, 1.5}, dtype, all_patterns(dtype));
    expect_le_of_each_scalar(dtype, all_patterns(dtype), dtype, {-2, -0.0, kInf});
  }
}

TEST_P(Compare, WritesOneAndZeroInEveryOutputType) {
  const Tensor self = Tensor::of(ACL_FLOAT, {0, 1, 2});
  for (const DTypes& group : {kReals, kWideUnsigned, DTypes{ACL_COMPLEX64, ACL_COMPLEX128}}) {
    for (const aclDataType dtype : group) {
      const Tensor out = Tensor::empty(dtype, 3);
      lt_tensor(self, Tensor::of(ACL_FLOAT, {1}), out).run();
      EXPECT_TRUE(all_identical(out.read(),
                                is_complex(dtype) ? Numbers{1, 0, 0, 0, 0, 0} : Numbers{1, 0, 0}));
    }
  }
}

TEST_P(Compare, WorksInPlaceOnEveryType) {
  for (const aclDataType dtype : kReals) {
    const Tensor self = Tensor::of(dtype, {0, 1, 0});
    inplace_le_scalar(self, Scalar(dtype, 0)).run();
    EXPECT_EQ(self.read(), (Numbers{1, 0, 1}));
    inplace_lt_tensor(self, Tensor::of(ACL_DOUBLE, {0.5})).run();
    EXPECT_EQ(self.read(), (Numbers{0, 1, 0}));
  }
}

Number le(aclDataType dtype, Number value, aclDataType scalar_type, Number scalar) {
  const Tensor out = Tensor::empty(ACL_BOOL, 1);
  le_scalar(Tensor::of(dtype, {value}), Scalar(scalar_type, scalar), out).run();
  return out.read()[0];
}

Number lt(aclDataType dtype, Number a, Number b) {
  const Tensor out = Tensor::empty(ACL_BOOL, 1);
  lt_tensor(Tensor::of(dtype, {a}), Tensor::of(dtype, {b}), out).run();
  return out.read()[0];
}

TEST_P(Compare, AvoidsWellKnownMistakes) {
  EXPECT_EQ(le(ACL_INT32, 0, ACL_FLOAT, -0.5), 0) << "a truncated scalar";
  EXPECT_EQ(le(ACL_UINT8, 1, ACL_INT64, 256), 1) << "a wrapped scalar";
  EXPECT_EQ(le(ACL_FLOAT, kNan, ACL_FLOAT, 1), 0) << "<= built as not >";
  EXPECT_EQ(lt(ACL_INT64, 0x1p53L, 0x1p53L + 1), 1) << "integers by way of a float";
  EXPECT_EQ(lt(ACL_INT32, 0x1p31L - 1, -1), 0) << "< built on subtraction";

  const Tensor out(ACL_BOOL, {{1, 3}});
  lt_tensor(Tensor::of(ACL_FLOAT, {0, 1, 2}), Tensor(ACL_FLOAT, {{1, 1}}, {1}), out).run();
  EXPECT_EQ(out.read(), (Numbers{1, 0, 0})) << "operands swapped by a broadcast";
}

TEST_P(Compare, ADoubleReaches16BitsByWayOfFp32) {
  // Directly it would round up; in fp32 it becomes a tie, which rounds down to 1.
  EXPECT_EQ(le(ACL_FLOAT16, 1 + 0x1p-10L, ACL_DOUBLE, 1 + 0x1p-11L + 0x1p-40L), 0);
  EXPECT_EQ(le(ACL_BF16, 1 + 0x1p-7L, ACL_DOUBLE, 1 + 0x1p-8L + 0x1p-40L), 0);
}

}  // namespace
}  // namespace aclnn::test
