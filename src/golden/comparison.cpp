// Comparisons with a scalar or a tensor. Both sides are converted to one type; the result is exact.
#include <algorithm>

#include "base/text.h"
#include "golden/conversion.h"
#include "golden/model.h"
#include "ops/case.h"

namespace opgauge {
namespace {

using enum DType;

DTypes wide_unsigned() { return {kUint16, kUint32, kUint64}; }

bool has_scalar(const Case& test_case) {
  return test_case["other"].argument->role == Role::kScalar;
}

// How the two sides lie. They are unordered with a NaN, or with imaginary parts that differ.
enum Order : uint64_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

// When CANN before the 950 takes a scalar for a tensor of its type, and promotes the two.
enum class ScalarPromotion { kNever, kWithIntegers, kAlways };

struct Relation {
  std::string name;  // Lt
  std::string kernel_name;
  uint64_t true_when;  // a set of orders
  std::vector<Product> older_products;
  ScalarPromotion scalar_promotion = ScalarPromotion::kNever;
  DTypes ascend_lacks{};

  bool needs_order() const { return ((true_when & kLess) == 0) != ((true_when & kGreater) == 0); }
};

// Where the second side comes from. A plain one needs no conversion, and nor does `self`.
enum class Operands { kPlainScalar, kPlainTensors, kAny };

template <Operands kOperands>
class ComparisonModel {
 public:
  ComparisonModel(const Case& test_case, const Relation& relation, DType common)
      : true_when_(relation.true_when),
        convert_self_(part_of(test_case["self"].dtype), part_of(common)),
        convert_other_(part_of(test_case["other"].dtype), part_of(common)),
        has_scalar_(has_scalar(test_case)),
        scalar_(convert_other_(test_case["other"].passed_value())) {}

  template <class Real>
  Expected<Real> operator()(const Element<Real>& element) const {
    Value<Real> self = element.inputs[0].real();
    Value<Real> other = element.inputs[1].real();
    if constexpr (kOperands == Operands::kAny) {
      self = convert_self_(element.inputs[0]);
      other = has_scalar_ ? static_cast<Real>(scalar_) : convert_other_(element.inputs[1]);
    }
    if constexpr (kOperands == Operands::kPlainScalar) other = static_cast<Real>(scalar_);

    const Real a = self.real();
    const Real b = self.imag() == other.imag() ? other.real() : NAN;
    const uint64_t order = a < b ? kLess : (a == b ? kEqual : (a > b ? kGreater : kUnordered));
    const Real largest = larger(Real(0), std::abs(a), std::abs(other.real()));
    return {.value = (true_when_ & order) != 0 ? Real(1) : Real(0),
            .traits = kSignedZero | trait_if(largest == HUGE_VAL, kConvertsToInfinity)};
  }

 private:
  uint64_t true_when_;
  Conversion convert_self_;
  Conversion convert_other_;
  bool has_scalar_;
  Number scalar_;
};

ReferenceVariant variant_in(DType common, const Case& test_case, const Relation& relation,
                            std::string name = {}) {
  using enum Operands;
  const auto is_plain = [&](const Operand* input) {
    return kind_of(input->dtype) != Kind::kComplex && holds_every(part_of(common), input->dtype);
  };
  if (!std::ranges::all_of(test_case.inputs(), is_plain)) {
    return make_variant(ComparisonModel<kAny>(test_case, relation, common), std::move(name));
  }
  return has_scalar(test_case)
             ? make_variant(ComparisonModel<kPlainScalar>(test_case, relation, common),
                            std::move(name))
             : make_variant(ComparisonModel<kPlainTensors>(test_case, relation, common),
                            std::move(name));
}

// The type in which the two sides meet. They must be promotable.
DType common_dtype(const Case& test_case) {
  const DType self = test_case["self"].dtype;
  const DType other = test_case["other"].dtype;
  if (has_scalar(test_case) && !is_integral(self)) return self;
  if (has_scalar(test_case) && !is_integral(other)) return kFp32;
  return *promote(self, other);
}

// A weak operand decides the type only when it is of a higher kind.
DType weak_promotion(DType strong, DType weak) {
  return kind_of(weak) > kind_of(strong) ? weak : strong;
}

// The types in which other libraries compare: PyTorch, and CANN before and from the 950 on.
DTypes rivals_with_a_scalar(DType self, DType other, ScalarPromotion promotion) {
  DTypes rivals;
  if (is_integral(self)) rivals = {other == kFp64 ? kFp32 : weak_promotion(self, other)};
  if (promotion == ScalarPromotion::kAlways ||
      (promotion == ScalarPromotion::kWithIntegers && is_integral(self))) {
    rivals.push_back(*promote(self, other));
  }
  return rivals;
}

DTypes rivals_with_a_tensor(const Operand& self, const Operand& other) {
  if (self.shape.empty() == other.shape.empty()) return {};
  const DType strong = self.shape.empty() ? other.dtype : self.dtype;
  const DType weak = self.shape.empty() ? self.dtype : other.dtype;
  if (is_integral(strong) && kind_of(weak) == Kind::kFloating) return {kFp32};
  // The parts of the complex type are as wide as the strong operand, or else fp32.
  if (kind_of(strong) == Kind::kFloating && kind_of(weak) == Kind::kComplex) {
    return {strong, *promote(strong, kComplex64)};
  }
  return {weak_promotion(strong, weak)};
}

std::vector<ReferenceVariant> variants(const Case& test_case, const Relation& relation) {
  const Operand& self = test_case["self"];
  const Operand& other = test_case["other"];
  const DType common = common_dtype(test_case);
  std::vector<ReferenceVariant> result = {variant_in(common, test_case, relation)};
  for (const DType rival : has_scalar(test_case) ? rivals_with_a_scalar(self.dtype, other.dtype,
                                                                        relation.scalar_promotion)
                                                 : rivals_with_a_tensor(self, other)) {
    if (rival == common) continue;
    result.push_back(variant_in(
        rival, test_case, relation,
        "compares in " + name_of(rival) + " where the specification has " + name_of(common)));
  }
  return result;
}

OptionalError refusal(const Case& test_case) {
  const DType self = test_case["self"].dtype;
  const DType other = test_case["other"].dtype;
  if (!promote(self, other)) return name_of(self) + " and " + name_of(other) + " do not combine";
  if (test_case.is_in_place() && has_scalar(test_case) &&
      !can_cast(common_dtype(test_case), self)) {
    return "in place, a scalar of type " + name_of(other) + " cannot meet " + name_of(self);
  }
  return std::nullopt;
}

OptionalError comparison_exemption(const Case& test_case, Product product) {
  if (is_ascend(product) && kind_of(test_case.output().dtype) == Kind::kComplex) {
    return "a complex output is optional";
  }
  if (product == Product::kTorch && contains(wide_unsigned(), test_case["self"].dtype)) {
    return "PyTorch does not compare " + name_of(test_case["self"].dtype);
  }
  return std::nullopt;
}

// Without ties and near ties, `<` and `<=` would pass for each other.
DataSpec default_data(const Case& test_case) {
  return {DataSpec::Form::kTies, has_scalar(test_case) ? test_case["other"].value : 1};
}

// The tensor's type, unless that would change the value's meaning.
DType scalar_dtype(DType self, Number value) {
  if (!is_integral(self) || holds(self, value)) return self;
  return holds(kInt64, value) ? kInt64 : kFp32;
}

// `form` is Scalar or Tensor.
Op comparison(const Relation& relation, const std::string& form, const Argument& other,
              const DTypes& outputs) {
  return {.name = lower(relation.name + "_" + form),
          .symbol = "aclnn" + relation.name + form,
          .arguments = {{"self", Role::kInput, other.dtypes},
                        other,
                        {"out", Role::kOutput, outputs, 0, [](DType, Number) { return kBool; }}},
          .refusal = refusal,
          .support = from_a2_and(relation.older_products, relation.ascend_lacks),
          .exemption = comparison_exemption,
          .variants = [relation](const Case& test_case) { return variants(test_case, relation); },
          .default_data = default_data,
          .is_exact = true};
}

Op with_scalar(const Relation& relation) {
  const DTypes dtypes = real_dtypes() + DTypes{kUint16};
  Op op = comparison(relation, "Scalar", {"other", Role::kScalar, dtypes, 0, scalar_dtype}, dtypes);
  op.known_deviations = {{"mix:*"}, {"dtype:out:*"}, {"dtype:*:uint64"}};
  if (!contains(relation.ascend_lacks, kUint32)) op.known_deviations.push_back({"dtype:*:uint32"});
  if (!relation.needs_order()) op.known_deviations.push_back({"dtype:*:complex*"});
  return op;
}

Op with_tensor(const Relation& relation) {
  const DTypes ordered = real_dtypes() + wide_unsigned();
  const Argument other{"other", Role::kInput, relation.needs_order() ? ordered : all_dtypes()};
  Op op = comparison(relation, "Tensor", other, all_dtypes());
  op.kernel_name = relation.kernel_name;
  // CANN combines a wide unsigned type with a complex one.
  if (!relation.needs_order()) op.known_deviations = {{"mix:*"}};
  return op;
}

}  // namespace

std::vector<Op> comparison_ops() {
  using enum Product;
  using enum ScalarPromotion;

  const Relation lt{"Lt", "less", kLess, {k910, k310B}};
  const Relation le{"Le", "less_equal", kLess | kEqual, {k910, k310P}, kNever, {kUint32, kUint64}};
  const Relation gt{"Gt", "greater", kGreater, {k910, k310P}, kAlways};
  const Relation ge{"Ge", "greater_equal", kGreater | kEqual, {k910, k310P}, kAlways};
  const Relation eq{"Eq", "equal", kEqual, {k910}, kWithIntegers, wide_unsigned()};
  const Relation ne{"Ne", "not_equal", ~kEqual, {k910}, kWithIntegers, wide_unsigned()};

  // CANN's LtScalar converts the scalar before it checks anything.
  Op lt_scalar = with_scalar(lt);
  lt_scalar.known_deviations.insert(
      lt_scalar.known_deviations.end(),
      {{"null:self", false}, {"null:other", false}, {"dtype:other:complex*"}});

  std::vector<Op> ops;
  for (const Op& op : {with_scalar(le), with_tensor(lt), lt_scalar, with_tensor(le),
                       with_scalar(gt), with_tensor(gt), with_scalar(ge), with_tensor(ge),
                       with_scalar(eq), with_tensor(eq), with_scalar(ne), with_tensor(ne)}) {
    ops.insert(ops.end(), {op, in_place(op)});
  }
  return ops;
}

}  // namespace opgauge
