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

Numbers as_operands(aclDataType own, aclDataType common, Numbers values) {
  for (Number& value : values) value = as_operand(own, common, value);
  return values;
}

// Of each of `a` with each of `b`, in row-major order.
Numbers truths(const Comparison& comparison, const Numbers& a, const Numbers& b) {
  Numbers results;
  for (const Number x : a) {
    for (const Number y : b) results.push_back(comparison.holds(x, y) ? 1 : 0);
  }
  return results;
}

void expect_all_pairs(aclDataType a_type, const Numbers& a, aclDataType b_type, const Numbers& b,
                      aclDataType out_type = ACL_BOOL) {
  const Tensor self(a_type, {{std::ssize(a), 1}}, a);
  const Tensor other = Tensor::of(b_type, b);
  const aclDataType common = common_of_tensors(a_type, b_type);
  const Numbers left = as_operands(a_type, common, a);
  const Numbers right = as_operands(b_type, common, b);
  for (const Comparison& comparison : comparisons()) {
    const Tensor out(out_type, {{std::ssize(a), std::ssize(b)}});
    comparison.tensor(self, other, out).run();
    EXPECT_TRUE(all_identical(out.read(), truths(comparison, left, right)))
        << comparison.name << ", dtypes " << a_type << ", " << b_type;
  }
}

void expect_each_scalar(aclDataType dtype, const Numbers& values, aclDataType scalar_type,
                        const Numbers& scalars) {
  const Tensor self = Tensor::of(dtype, values);
  const aclDataType common = !is_float(dtype) && is_float(scalar_type) ? ACL_FLOAT : dtype;
  const Numbers left = as_operands(dtype, common, values);
  for (const Comparison& comparison : comparisons()) {
    for (const Number scalar : scalars) {
      const Tensor out = Tensor::empty(ACL_BOOL, values.size());
      comparison.scalar(self, Scalar(scalar_type, scalar), out).run();
      ASSERT_TRUE(all_identical(
          out.read(), truths(comparison, left, {as_operand(scalar_type, common, scalar)})))
          << comparison.name << ", dtypes " << dtype << ", " << scalar_type << "; scalar "
          << scalar;
    }
  }
}

TEST_P(Compare, TheTensorFormPromotesEveryPairOfTypes) {
  for (const aclDataType a : kReals) {
    for (const aclDataType b : kReals) expect_all_pairs(a, special_values(a), b, special_values(b));
  }
  for (const aclDataType dtype : kWideUnsigned) {
    expect_all_pairs(dtype, special_values(dtype), dtype, special_values(dtype));
  }
}

TEST_P(Compare, TheScalarFormPromotesEveryPairOfTypes) {
  for (const aclDataType a : kReals) {
    for (const aclDataType b : kReals)
      expect_each_scalar(a, special_values(a), b, special_values(b));
  }
  expect_each_scalar(ACL_UINT16, special_values(ACL_UINT16), ACL_UINT16,
                     special_values(ACL_UINT16));
}

TEST_P(Compare, OrdersEvery16BitValue) {
  for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16}) {
    expect_all_pairs(dtype, {-kInf, 0, 1.5}, dtype, all_patterns(dtype));
    expect_each_scalar(dtype, all_patterns(dtype), dtype, {-2, -0.0, kInf});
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

TEST_P(Compare, WritesItsInputsOwnType) {
  for (const DTypes& group : {kReals, kWideUnsigned}) {
    for (const aclDataType dtype : group) {
      expect_all_pairs(dtype, special_values(dtype), dtype, special_values(dtype), dtype);
    }
  }
}

TEST_P(Compare, WorksInPlaceOnEveryType) {
  for (const Comparison& comparison : comparisons()) {
    for (const aclDataType dtype : kReals) {
      SCOPED_TRACE(testing::Message() << comparison.name << ", dtype " << dtype);
      const Numbers values = special_values(dtype);
      const Numbers expected = truths(comparison, as_operands(dtype, dtype, values), {1});
      const Tensor self = Tensor::of(dtype, values);
      comparison.inplace_scalar(self, Scalar(dtype, 1)).run();
      EXPECT_EQ(self.read(), expected);
      for (const aclDataType other : {dtype, ACL_DOUBLE}) {
        self.write(values);
        comparison.inplace_tensor(self, Tensor::of(other, {1})).run();
        EXPECT_EQ(self.read(), expected);
      }
    }
  }
}

TEST_P(Compare, ComplexNumbersAreEqualIfBothPartsAre) {
  const Numbers a = {1, 2, 1, 2, 1, 2, 0, -0.0, kNan, 1, 1, kNan};
  const Numbers b = {1, 2, 1, 3, 0, 2, -0.0, 0, kNan, 1, 1, kNan};
  for (const Comparison& comparison : comparisons()) {
    if (!comparison.takes_complex()) continue;
    const Number same = comparison.holds(0, 0) ? 1 : 0;
    const Number other = 1 - same;
    for (const aclDataType dtype : {ACL_COMPLEX64, ACL_COMPLEX128}) {
      const Tensor self = Tensor::of(dtype, a);
      const Tensor out = Tensor::empty(ACL_BOOL, 6);
      comparison.tensor(self, Tensor::of(ACL_COMPLEX64, b), out).run();
      EXPECT_EQ(out.read(), (Numbers{same, other, other, same, other, other}));
      for (const aclDataType real : kReals) {
        const Tensor pair = Tensor::of(dtype, {1, 0, 1, 1});
        comparison.inplace_tensor(pair, Tensor::of(real, {1})).run();
        EXPECT_EQ(pair.read(), (Numbers{same, 0, other, 0})) << "dtype " << real;
      }
    }
    // An integer is rounded to meet complex64, but fp64 widens it instead.
    const Tensor large = Tensor::of(ACL_COMPLEX64, {0x1p24L, 0});
    for (const aclDataType real : {ACL_INT32, ACL_DOUBLE}) {
      const Tensor out = Tensor::empty(ACL_BOOL, 1);
      comparison.tensor(Tensor::of(real, {0x1p24L + 1}), large, out).run();
      EXPECT_EQ(out.read(), Numbers{real == ACL_INT32 ? same : other});
    }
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
