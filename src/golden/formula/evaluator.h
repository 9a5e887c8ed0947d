#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "golden/arithmetic.h"
#include "golden/formula/column.h"
#include "ops/promotion.h"

namespace opgauge {

// A Computation is the way in which a library is taken to compute a case.
struct Computation {
  // The promoted tensors are converted to this dtype.
  DType common = DType::kFp32;
  StepPrecision precision = StepPrecision::kWide;
  // A floating scalar is rounded to the working type, or to `common` if this is set.
  bool narrows_scalars = false;

  // Integers that meet a floating step become fp32.
  DType floating() const { return is_integral(common) ? DType::kFp32 : part_of(common); }
  const FloatFormat& working() const {
    const bool widens = precision == StepPrecision::kWide && size_of(floating()) == 2;
    return format_of(widens ? DType::kFp32 : floating());
  }
};

// An Evaluator runs one formula for one output of a case, a block at a time.
class Evaluator {
 public:
  // The result is cast to `kind` if it is of a higher one, except from floating to integer.
  Evaluator(const Case& test_case, const Formula& formula, const Operand& output,
            const Computation& computation, Kind kind);

  template <class Real>
  struct Result {
    // The column belongs to the calling thread, until that thread runs any evaluator again.
    StepColumn<Real> column;
    // A step has a value that the working type cannot hold.
    bool has_overflow = false;
  };

  // Under kUnbounded, a step never overflows. Under kToInfinity it does so as in IEEE 754, and
  // adds kInnerOverflow to any `traits` of the element.
  enum class Overflow { kUnbounded, kToInfinity };
  template <class Real>
  Result<Real> run(const ElementBlock<Real>& elements, Overflow overflow,
                   uint32_t* traits = nullptr) const;

  // This runs only some steps, in order. The reader supplies each of them that is a tensor
  // argument, or that is not elementwise.
  template <class Real>
  using Reader = std::function<StepColumn<Real>(size_t step, ColumnBuffer<Real>& out)>;
  template <class Real>
  Result<Real> run_steps(std::span<const size_t> order, size_t count, const Reader<Real>& read,
                         Overflow overflow, uint32_t* traits) const;

  // This marks the elements with an operand that overflows when it is converted.
  template <class Real>
  void mark_conversions(const ElementBlock<Real>& elements, ExpectedBlock<Real>& expected) const;

  const Program& program() const { return program_; }
  const Computation& computation() const { return computation_; }
  // Only a constant and an argument that is no tensor have one.
  std::optional<Number> fixed_value(size_t step) const;

 private:
  // These facts about a step hold for the whole case.
  struct Plan {
    // The step has one value for all elements. It is spread over a block only if that is needed.
    bool is_uniform = true;
    bool is_spread = false;
    // An integer step wraps as this type does. A tensor is converted to it.
    DType dtype = DType::kInt64;
    size_t input = 0;
    std::optional<Conversion> conversion{};
    Number value = 0;
    Interval<Number> range{};
    bool overflows = false;
    // The step is a multiple of a sum of this many terms, to which a kernel may add as it goes.
    int64_t terms = 0;
    // Only a complex scalar has this part.
    Number imag = 0;
  };

  Plan plan_argument(const Case& test_case, const Step& step, bool is_promoted) const;
  template <class Real>
  StepColumn<Real> load(size_t index, size_t count, const Reader<Real>& read,
                        ColumnBuffer<Real>& out) const;
  int64_t terms_in(const Step& step) const;
  template <class Real>
  void allow_for_accumulation(const Step& step, const StepInputs<Real>& in,
                              ColumnBuffer<Real>& out) const;

  Computation computation_;
  Program program_;
  std::vector<Plan> plans_;
  std::vector<size_t> all_steps_;
};

}  // namespace opgauge
