// Comparisons with a scalar or a tensor. Both sides are converted to one type; the result is exact.
#include <functional>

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

template <class Relation>
class ComparisonModel {
 public:
  ComparisonModel(const Case& test, DType common)
      : convert_self_(test["self"].dtype, common), convert_other_(test["other"].dtype, common) {
    if (has_scalar(test)) scalar_ = convert_other_(test["other"].passed_value());
  }

  template <class Real>
  Expected<Real> operator()(const Element<Real>& element) const {
    const Real self = convert_self_(element.inputs[0].real());
    const Real other =
        scalar_ ? static_cast<Real>(*scalar_) : convert_other_(element.inputs[1].real());
    return {.value = static_cast<Real>(Relation{}(self, other)),
            .converts_to_infinity = std::isinf(self) || std::isinf(other),
            .signed_zero = true};
  }

 private:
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
DTypes rival_dtypes(const Case& test) {
  const Operand& self = test["self"];
  const Operand& other = test["other"];
  if (has_scalar(test)) {
    if (!is_integral(self.dtype)) return {};
    if (!is_integral(other.dtype)) return {other.dtype == kFp64 ? kFp32 : other.dtype};
    return {weak_promotion(self.dtype, other.dtype)};
  }
  if (self.shape.empty() == other.shape.empty()) return {};
  const DType strong = self.shape.empty() ? other.dtype : self.dtype;
  const DType weak = self.shape.empty() ? self.dtype : other.dtype;
  if (is_integral(strong) && !is_integral(weak)) return {kFp32};
  return {weak_promotion(strong, weak)};
}

template <class Relation>
std::vector<Reading> readings(const Case& test) {
  std::vector<Reading> result = {make_reading(ComparisonModel<Relation>(test, common_dtype(test)))};
  for (const DType rival : rival_dtypes(test)) {
    if (rival == common_dtype(test)) continue;
    result.push_back(
        make_reading(ComparisonModel<Relation>(test, rival), "compares in " + name_of(rival) +
                                                                 " where the specification has " +
                                                                 name_of(common_dtype(test))));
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

template <class Relation>
Op comparison(const std::string& name, const std::string& symbol, const Argument& other,
              const DTypes& outputs, const std::vector<Listing>& listings) {
  const std::vector<Leniency> scalar_leniencies = {{"mix:*"}, {"dtype:out:*"}, {"dtype:*:uint64"}};
  return {.name = name,
          .symbol = symbol,
          .arguments = {{"self", Role::kInput, other.dtypes},
                        other,
                        {"out", Role::kOutput, outputs, 0, [](DType, Number) { return kBool; }}},
          .refusal = refusal,
          .listings = listings,
          .exemption = comparison_exemption,
          .leniencies = other.role == Role::kScalar ? scalar_leniencies : std::vector<Leniency>{},
          .readings = readings<Relation>,
          .default_data = default_data,
          .is_exact = true};
}

}  // namespace

std::vector<Op> comparison_ops() {
  using enum Product;
  const Argument scalar{"other", Role::kScalar, real_dtypes() + DTypes{kUint16}, 0, scalar_dtype};
  const Argument tensor{"other", Role::kInput, real_dtypes() + DTypes{kUint16, kUint32, kUint64}};
  const Op le_scalar = comparison<std::less_equal<>>("le_scalar", "aclnnLeScalar", scalar,
                                                     scalar.dtypes, {{k910, false}, {kA2}});
  const Op lt_tensor = comparison<std::less<>>("lt_tensor", "aclnnLtTensor", tensor, all_dtypes(),
                                               {{k910, false}, {kA2}, {kA3}, {k310B, false}});
  return {le_scalar, in_place(le_scalar), lt_tensor, in_place(lt_tensor)};
}

}  // namespace opgauge
