// Comparisons with a scalar or a tensor. Both sides are converted to one type; the result is exact.
#include "base/text.h"
#include "ops/case.h"

namespace opgauge {
namespace {

using enum DType;

// As a C cast converts, except that a 16-bit float is reached by way of fp32.
class Conversion {
 public:
  Conversion(DType from, DType to) : to_(to) {
    if (from == to) return;
    if (is_integral(to)) {
      wraps_ = lowest_of(from) < lowest_of(to) || highest_of(from) > highest_of(to);
    } else {
      format_ = &format_of(to);
      by_fp32_ = size_of(to) == 2;
    }
  }

  template <class Real>
  Real operator()(Real value) const {
    if (format_ != nullptr) return format_->round(by_fp32_ ? kFp32Format.round(value) : value);
    if (!wraps_) return value;
    const Number period = highest_of(to_) - lowest_of(to_) + 1;
    const Number rest = std::fmod(Number(value), period);
    if (rest > highest_of(to_)) return static_cast<Real>(rest - period);
    return static_cast<Real>(rest < lowest_of(to_) ? rest + period : rest);
  }

 private:
  DType to_;
  const FloatFormat* format_ = nullptr;
  bool by_fp32_ = false;
  bool wraps_ = false;
};

bool has_scalar(const Case& test) { return test["other"].argument->role == Role::kScalar; }

// How the two sides lie. They are unordered with a NaN, or with imaginary parts that differ.
enum Order : unsigned { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

// When CANN before the 950 takes a scalar for a tensor of its type, and promotes the two.
enum class ScalarPromotion { kNever, kWithIntegers, kAlways };

struct Relation {
  std::string name;  // Lt
  std::string kernel_name;
  unsigned true_when;  // a set of orders
  ScalarPromotion scalar_promotion = ScalarPromotion::kNever;
  DTypes ascend_lacks{};

  bool needs_order() const { return ((true_when & kLess) == 0) != ((true_when & kGreater) == 0); }
};

class ComparisonModel {
 public:
  ComparisonModel(const Case& test, const Relation& relation, DType common)
      : true_when_(relation.true_when),
        convert_self_(part_of(test["self"].dtype), part_of(common)),
        convert_other_(part_of(test["other"].dtype), part_of(common)) {
    if (has_scalar(test)) scalar_ = convert_other_(test["other"].passed_value());
  }

  template <class Real>
  Expected<Real> operator()(const Element<Real>& element) const {
    const Real self = convert_self_(element.inputs[0].real());
    const Real other =
        scalar_ ? static_cast<Real>(*scalar_) : convert_other_(element.inputs[1].real());
    const bool on_a_line = scalar_ || convert_self_(element.inputs[0].imag()) ==
                                          convert_other_(element.inputs[1].imag());
    const Order order = !on_a_line      ? kUnordered
                        : self < other  ? kLess
                        : self == other ? kEqual
                        : self > other  ? kGreater
                                        : kUnordered;
    return {.value = static_cast<Real>((true_when_ & order) != 0),
            .converts_to_infinity = std::isinf(self) || std::isinf(other),
            .signed_zero = true};
  }

 private:
  unsigned true_when_;
  Conversion convert_self_;
  Conversion convert_other_;
  std::optional<Number> scalar_;
};

// The type in which the two sides meet. They must be promotable.
DType common_dtype(const Case& test) {
  const DType self = test["self"].dtype;
  const DType other = test["other"].dtype;
  if (has_scalar(test) && !is_integral(self)) return self;
  if (has_scalar(test) && !is_integral(other)) return kFp32;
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

std::vector<Reading> readings(const Case& test, const Relation& relation) {
  const Operand& self = test["self"];
  const Operand& other = test["other"];
  const DType common = common_dtype(test);
  std::vector<Reading> result = {make_reading(ComparisonModel(test, relation, common))};
  for (const DType rival :
       has_scalar(test) ? rivals_with_a_scalar(self.dtype, other.dtype, relation.scalar_promotion)
                        : rivals_with_a_tensor(self, other)) {
    if (rival == common) continue;
    result.push_back(make_reading(
        ComparisonModel(test, relation, rival),
        "compares in " + name_of(rival) + " where the specification has " + name_of(common)));
  }
  return result;
}

Objection refusal(const Case& test) {
  const DType self = test["self"].dtype;
  const DType other = test["other"].dtype;
  if (!promote(self, other)) return name_of(self) + " and " + name_of(other) + " do not combine";
  if (test.is_in_place() && has_scalar(test) && !can_cast(common_dtype(test), self)) {
    return "in place, a scalar of type " + name_of(other) + " cannot meet " + name_of(self);
  }
  return std::nullopt;
}

Objection comparison_exemption(const Case& test, Product product) {
  if (is_ascend(product) && kind_of(test.output().dtype) == Kind::kComplex) {
    return "a complex output is optional";
  }
  if (product == Product::kTorch && contains({kUint16, kUint32, kUint64}, test["self"].dtype)) {
    return "PyTorch does not compare " + name_of(test["self"].dtype);
  }
  return std::nullopt;
}

// Without ties and near ties, `<` and `<=` would pass for each other.
DataSpec default_data(const Case& test) {
  return {DataSpec::Form::kTies, has_scalar(test) ? test["other"].value : 1};
}

// The tensor's type, unless that would change the value's meaning.
DType scalar_dtype(DType self, Number value) {
  if (!is_integral(self) || holds(self, value)) return self;
  return holds(kInt64, value) ? kInt64 : kFp32;
}

// `form` is Scalar or Tensor.
Op comparison(const Relation& relation, const std::string& form, const Argument& other,
              const DTypes& outputs) {
  return {
      .name = lower(relation.name + "_" + form),
      .symbol = "aclnn" + relation.name + form,
      .arguments = {{"self", Role::kInput, other.dtypes},
                    other,
                    {"out", Role::kOutput, outputs, 0, [](DType, Number) { return kBool; }}},
      .refusal = refusal,
      .listings = {{Product::kA2, relation.ascend_lacks}, {Product::kA3, relation.ascend_lacks}},
      .exemption = comparison_exemption,
      .readings = [relation](const Case& test) { return readings(test, relation); },
      .default_data = default_data,
      .is_exact = true};
}

Op with_scalar(const Relation& relation) {
  const DTypes dtypes = real_dtypes() + DTypes{kUint16};
  Op op = comparison(relation, "Scalar", {"other", Role::kScalar, dtypes, 0, scalar_dtype}, dtypes);
  op.leniencies = {{"mix:*"}, {"dtype:out:*"}, {"dtype:*:uint64"}};
  if (!contains(relation.ascend_lacks, kUint32)) op.leniencies.push_back({"dtype:*:uint32"});
  if (!relation.needs_order()) op.leniencies.push_back({"dtype:*:complex*"});
  return op;
}

Op with_tensor(const Relation& relation) {
  const DTypes ordered = real_dtypes() + DTypes{kUint16, kUint32, kUint64};
  const Argument other{"other", Role::kInput, relation.needs_order() ? ordered : all_dtypes()};
  Op op = comparison(relation, "Tensor", other, all_dtypes());
  op.kernel_name = relation.kernel_name;
  // CANN combines a wide unsigned type with a complex one.
  if (!relation.needs_order()) op.leniencies = {{"mix:*"}};
  return op;
}

}  // namespace

std::vector<Op> comparison_ops() {
  using enum Product;
  using enum ScalarPromotion;
  const DTypes wide_unsigned = {kUint16, kUint32, kUint64};
  const Relation lt{"Lt", "less", kLess};
  const Relation le{"Le", "less_equal", kLess | kEqual, kNever, {kUint32, kUint64}};
  const Relation gt{"Gt", "greater", kGreater, kAlways};
  const Relation ge{"Ge", "greater_equal", kGreater | kEqual, kAlways};
  const Relation eq{"Eq", "equal", kEqual, kWithIntegers, wide_unsigned};
  const Relation ne{"Ne", "not_equal", ~kEqual, kWithIntegers, wide_unsigned};

  // These two have a page, which names their products.
  Op le_scalar = with_scalar(le);
  le_scalar.listings = {{k910, {kBf16}}, {kA2}};
  Op lt_tensor = with_tensor(lt);
  lt_tensor.listings = {{k910, {kBf16}}, {kA2}, {kA3}, {k310B, {kBf16}}};
  Op lt_scalar = with_scalar(lt);
  lt_scalar.leniencies.insert(lt_scalar.leniencies.end(),
                              {{"null:self", false}, {"null:other", false}});

  std::vector<Op> ops;
  for (const Op& op : {le_scalar, lt_tensor, lt_scalar, with_tensor(le), with_scalar(gt),
                       with_tensor(gt), with_scalar(ge), with_tensor(ge), with_scalar(eq),
                       with_tensor(eq), with_scalar(ne), with_tensor(ne)}) {
    ops.insert(ops.end(), {op, in_place(op)});
  }
  return ops;
}

}  // namespace opgauge
