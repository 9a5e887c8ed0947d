// A comparison converts both sides to one type, and its result is exact.
#include <algorithm>

#include "golden/arithmetic.h"
#include "golden/model.h"
#include "ops/family_rules.h"

namespace opgauge {
namespace {

using enum DType;

bool has_scalar(const Case& test_case) {
  return test_case["other"].argument->role == Role::kScalar;
}

// Two sides are unordered if one is NaN, or if their imaginary parts differ.
enum Order : uint64_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

// This gives the set of orders in which a relation holds.
uint64_t orders_of(Relation relation) {
  constexpr std::array<uint64_t, 6> kOrders = {kLess,  kLess | kEqual, kGreater, kGreater | kEqual,
                                               kEqual, ~kEqual};
  return kOrders.at(static_cast<size_t>(relation));
}

// The second side is a scalar or a tensor. Plain operands need no conversion.
enum class Operands { kPlainScalar, kPlainTensors, kAny };

template <Operands kOperands>
class ComparisonModel {
 public:
  ComparisonModel(const Case& test_case, DType common)
      : true_when_(orders_of(test_case.op->relation)),
        convert_self_(part_of(test_case["self"].dtype), part_of(common)),
        convert_other_(part_of(test_case["other"].dtype), part_of(common)),
        has_scalar_(has_scalar(test_case)),
        scalar_(convert_other_(test_case["other"].passed_value())) {}

  template <class Real>
  Expected<Real> operator()(const Element<Real>& element) const {
    Value<Real> self = element.input(0).real();
    Value<Real> other = static_cast<Real>(scalar_);
    if constexpr (kOperands == Operands::kAny) {
      self = convert_self_(element.input(0));
      if (!has_scalar_) other = convert_other_(element.input(1));
    }
    if constexpr (kOperands == Operands::kPlainTensors) other = element.input(1).real();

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

ReferenceVariant variant_in(DType common, const Case& test_case, std::string name = {}) {
  using enum Operands;
  const auto is_plain = [&](const Operand* input) {
    return kind_of(input->dtype) != Kind::kComplex && holds_every(part_of(common), input->dtype);
  };
  if (!std::ranges::all_of(test_case.inputs(), is_plain)) {
    return make_variant(ComparisonModel<kAny>(test_case, common), std::move(name));
  }
  return has_scalar(test_case)
             ? make_variant(ComparisonModel<kPlainScalar>(test_case, common), std::move(name))
             : make_variant(ComparisonModel<kPlainTensors>(test_case, common), std::move(name));
}

// A weak operand decides the type only when it is of a higher kind.
DType weak_promotion(DType strong, DType weak) {
  return kind_of(weak) > kind_of(strong) ? weak : strong;
}

// Other libraries compare in these types: PyTorch, and CANN before and from the 950 on.
DTypes rivals_with_a_scalar(DType self, DType other, Relation relation) {
  DTypes rivals;
  if (is_integral(self)) rivals = {other == kFp64 ? kFp32 : weak_promotion(self, other)};
  // For these relations, CANN before the 950 promotes the scalar as if it were a tensor.
  const bool is_equality = relation == Relation::kEq || relation == Relation::kNe;
  if (relation == Relation::kGt || relation == Relation::kGe ||
      (is_equality && is_integral(self))) {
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

}  // namespace

std::vector<ReferenceVariant> comparison_variants(const Case& test_case) {
  const Operand& self = test_case["self"];
  const Operand& other = test_case["other"];
  const DType common = comparison_dtype(test_case);
  std::vector<ReferenceVariant> result = {variant_in(common, test_case)};
  for (const DType rival :
       has_scalar(test_case) ? rivals_with_a_scalar(self.dtype, other.dtype, test_case.op->relation)
                             : rivals_with_a_tensor(self, other)) {
    if (rival == common) continue;
    result.push_back(variant_in(
        rival, test_case,
        "compares in " + name_of(rival) + " where the specification has " + name_of(common)));
  }
  return result;
}

}  // namespace opgauge
