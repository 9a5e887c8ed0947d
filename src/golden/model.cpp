// This file lists the ways in which a library may compute a case.
#include "golden/model.h"

#include <algorithm>

#include "base/text.h"
#include "golden/file_model.h"
#include "golden/formula/formula_model.h"
#include "model/tolerance.h"
#include "ops/contract.h"
#include "ops/family_rules.h"

namespace opgauge {
namespace {

class FormulaVariants {
 public:
  FormulaVariants(const Case& test_case, const Operand& output, Product product)
      : case_(test_case),
        op_(*test_case.op),
        output_(output),
        product_(product),
        program_(program_of(test_case, op_.formulas.front(), output)),
        common_(op_.family == Family::kComparison ? comparison_dtype(test_case)
                                                  : common_dtype(test_case, program_).value()) {}

  std::vector<ReferenceVariant> list() && {
    ReferenceVariant& specified = add("", {common_});
    if (op_.family == Family::kLerp) specified.golden = with_lerp_promises(case_, specified.golden);
    for (const DType rival : rival_dtypes()) {
      if (rival == common_) continue;
      add((op_.is_exact ? "compares in " : "computes in ") + name_of(rival) +
              " where the specification has " + name_of(common_),
          {rival});
    }
    const Computation narrow{.common = common_, .narrows_scalars = true};
    if (!op_.is_tuned() && has_a_wider_scalar())
      add("rounds scalars to " + name_of(common_), narrow);
    add_deviations(narrow);
    add_vendor_standard(narrow);
    return std::move(variants_);
  }

 private:
  ReferenceVariant& add(std::string name, const Computation& computation,
                        const Leeway& leeway = {}) {
    return variants_.emplace_back(
        ReferenceVariant{std::move(name), make_formula_model(case_, output_, computation, leeway)});
  }

  // Some libraries take a tensor of rank 0 for a scalar, and some promote a scalar as a tensor.
  DTypes rival_dtypes() const {
    if (op_.family == Family::kComparison) return rival_comparison_dtypes(case_);
    DTypes rivals;
    for (const Weak weak : {Weak::kScalarsAndRankZero, Weak::kNothing}) {
      const std::optional<DType> rival = common_dtype(case_, program_, weak);
      if (rival && op_.promotes && !op_.is_tuned()) rivals.push_back(*rival);
    }
    // A library may also convert the result, in place of the input.
    for (const Operand* input : case_.inputs()) {
      if (input->argument->is_converted && size_of(input->dtype) > size_of(common_))
        rivals.push_back(input->dtype);
    }
    return rivals;
  }

  bool has_a_wider_scalar() const {
    return !is_integral(common_) &&
           std::ranges::any_of(case_.operands, [&](const Operand& operand) {
             return operand.argument->has_value() &&
                    !holds(part_of(common_), operand.passed_value());
           });
  }

  bool concerns(const DTypes& dtypes, const Computation& computation) const {
    return dtypes.empty() || contains(dtypes, common_) ||
           (case_.inputs().empty() && contains(dtypes, output_.dtype)) ||
           (is_integral(common_) && !is_integral(output_.dtype) &&
            contains(dtypes, computation.floating()));
  }

  void add_deviations(const Computation& computation) {
    std::vector<std::string> reasons;
    for (const KnownDeviation& deviation : op_.known_deviations) {
      if (std::ranges::count(deviation.products, product_) == 0 ||
          !concerns(deviation.dtypes, computation)) {
        continue;
      }
      add("known deviation: " + deviation.reason, computation, {{&deviation}}).grade = "deviation";
      leeway_.deviations.push_back(&deviation);
      reasons.push_back(deviation.reason);
    }
    if (reasons.size() > 1)
      add("known deviations: " + join(reasons, "; "), computation, leeway_).grade = "deviation";
  }

  // The kernels of Ascend's own library are closed, and promise only the vendor's standard. That is
  // granted where a function is approximated, and without its 1% of free misses.
  void add_vendor_standard(const Computation& computation) {
    const auto approximates = [](const Step& step) { return is_approximated(step.primitive); };
    if (!is_ascend(product_) || product_ == Product::kUnknown || op_.is_tuned() ||
        !op_.files.empty() || is_integral(output_.dtype) ||
        std::ranges::none_of(program_.steps(), approximates)) {
      return;
    }
    const Tolerance standard{Tolerance::Profile::kVendor2};
    const bool is_narrower = size_of(computation.floating()) < size_of(part_of(output_.dtype));
    const Limits limits =
        limits_of(standard, is_narrower ? computation.floating() : output_.dtype).value();
    leeway_.rtol = limits.rtol;
    leeway_.atol = limits.atol;
    add("the contract grants the vendor's standard", computation, leeway_).grade =
        format_tolerance(standard);
  }

  const Case& case_;
  const Op& op_;
  const Operand& output_;
  Product product_;
  Program program_;
  DType common_;
  Leeway leeway_;
  std::vector<ReferenceVariant> variants_;
};

}  // namespace

std::vector<ReferenceVariant> variants_of(const Case& test_case, const Operand& output,
                                          Product product) {
  const Op& op = *test_case.op;
  if (output.expected || !op.goldens.empty() || !op.has_own_model())
    return file_variants(test_case, output);
  if (op.family == Family::kSinc) return sinc_variants(test_case);
  if (op.family == Family::kLogSpace) return logspace_variants(test_case);
  if (op.family == Family::kLinspace) return linspace_variants(test_case);
  return FormulaVariants(test_case, output, product).list();
}

}  // namespace opgauge
