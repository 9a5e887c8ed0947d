#include "check/judge.h"

#include <algorithm>
#include <mutex>

#include "base/text.h"
#include "check/element_error.h"
#include "check/tally.h"

namespace opgauge {
namespace {

template <class Real>
class JudgeIn final : public Judge {
 public:
  JudgeIn(const Case& test, uint64_t seed, const Golden& golden, const Standard& standard)
      : case_(test),
        golden_(golden),
        standard_(standard),
        output_(test.output().dtype),
        format_(is_integral(output_) ? nullptr : &format_of(output_)),
        complex_(kind_of(output_) == Kind::kComplex),
        overflow_(format_ != nullptr ? format_->overflow_threshold<Real>() : Real(0x1p64)),
        error_of_(output_, standard.saturates, standard.tolerance == Tolerance::kStrict),
        indexes_(test.output().view(), make_view(test.output().shape, {})) {
    for (const Operand* operand : test.inputs()) {
      InputData data(test, *operand, seed);
      Indexer keys(test.output().view(), data.keys);
      inputs_.emplace_back(std::move(data), std::move(keys));
    }
  }

  void add(const DeviceTensor::Block& block) override {
    static thread_local const auto scratch = std::make_unique<Scratch>();
    const std::span elements(scratch->elements.data(), block.count);
    const std::span expected(scratch->expected.data(), block.count);
    const std::span values(scratch->values.data(), block.count);
    regenerate(block.position, elements, *scratch);
    golden_.expect(elements, expected);
    decode(output_, block.bytes, values);
    Tally<Real> tally{.elements = static_cast<int64_t>(block.count), .worst{}, .constant{}};
    for (size_t i = 0; i < block.count; ++i) judge(elements[i], values[i], expected[i], tally);
    const std::scoped_lock lock(mutex_);
    total_.merge(tally);
  }

  Accuracy accuracy() const override {
    const auto measured = [](Real figure) {
      return figure < 0 ? std::nullopt : std::optional(static_cast<double>(figure));
    };
    return {.elements = total_.elements,
            .mismatches = total_.mismatches,
            .unjudged = total_.unjudged,
            .max_ulp = measured(total_.max_ulp),
            .max_abs_err = measured(total_.max_abs_err),
            .max_rel_err = measured(total_.max_rel_err),
            .weak = total_.constant.exists(overflow_),
            .worst = total_.worst.share < 0 ? std::nullopt : std::optional(describe(total_.worst))};
  }

 private:
  struct Scratch {
    std::array<Element<Real>, kBlockElements> elements;
    std::array<Expected<Real>, kBlockElements> expected;
    std::array<Value<Real>, kBlockElements> values;
    std::array<int64_t, kBlockElements> indexes;
    std::array<std::byte, kBlockElements * sizeof(Value<double>)> bytes;
  };

  void regenerate(int64_t position, std::span<Element<Real>> elements, Scratch& scratch) const {
    const std::span indexes(scratch.indexes.data(), elements.size());
    for (size_t input = 0; input < inputs_.size(); ++input) {
      const auto& [data, keys] = inputs_[input];
      keys.fill(position, indexes);
      data.generator.fill(indexes, scratch.bytes.data());
      decode(data.dtype, scratch.bytes.data(), std::span(scratch.values.data(), elements.size()));
      for (size_t i = 0; i < elements.size(); ++i) elements[i].inputs[input] = scratch.values[i];
    }
    indexes_.fill(position, indexes);
    for (size_t i = 0; i < elements.size(); ++i) elements[i].index = indexes[i];
  }

  Real bound_for(const Element<Real>& element, const Expected<Real>& expected) const {
    // A saturating device has no infinity or NaN to read.
    for (size_t i = 0; standard_.saturates && i < inputs_.size(); ++i) {
      if (!std::isfinite(element.inputs[i].real())) return kUnjudged;
    }
    return standard_.tolerance == Tolerance::kStrict ? expected.strict : expected.formula;
  }

  void judge(const Element<Real>& element, Value<Real> result, const Expected<Real>& expected,
             Tally<Real>& tally) const {
    const Real bound = bound_for(element, expected);
    if (bound == kUnjudged) {
      ++tally.unjudged;
      return;
    }
    const Real error = error_of_(result, expected);
    // Only on proof: a bound that is NaN passes nothing.
    const bool passes = error <= bound;
    tally.mismatches += passes ? 0 : 1;
    tally.constant.add(expected, bound, overflow_);

    const Real size = complex_ ? std::abs(expected.value) : std::abs(expected.value.real());
    const Real scale = std::isfinite(size) ? size : 1;
    tally.max_abs_err = std::max(tally.max_abs_err, error);
    if (scale > 0) tally.max_rel_err = std::max(tally.max_rel_err, error / scale);
    if (format_ != nullptr) tally.max_ulp = std::max(tally.max_ulp, error / format_->ulp(scale));

    const Real share = bound > 0 ? error / bound : (passes ? 0 : HUGE_VAL);
    if (tally.is_worst(share, element.index)) {
      tally.worst = {share, element, result, expected.value, bound};
    }
  }

  WorstElement describe(const typename Tally<Real>::Worst& worst) const {
    constexpr int kDigitsPastTheType = 2;
    std::vector<std::string> inputs;
    for (const Operand* operand : case_.inputs()) {
      inputs.push_back(operand->argument->name + "=" +
                       format_value(operand->dtype, worst.element.inputs[inputs.size()]));
    }
    return {format_index(case_.output().shape, worst.element.index), join(inputs, " "),
            format_value(output_, worst.result),
            format_value(output_, worst.expected, kDigitsPastTheType),
            static_cast<double>(worst.bound)};
  }

  const Case& case_;
  const Golden& golden_;
  Standard standard_;
  DType output_;
  const FloatFormat* format_;
  bool complex_;
  Real overflow_;
  ErrorMeasure<Real> error_of_;
  Indexer indexes_;
  std::vector<std::pair<InputData, Indexer>> inputs_;
  std::mutex mutex_;
  Tally<Real> total_;
};

}  // namespace

std::unique_ptr<Judge> make_judge(const Case& test, uint64_t seed, const Golden& golden,
                                  const Standard& standard) {
  const bool wide = std::ranges::any_of(test.operands, [](const Operand& operand) {
    return operand.argument->is_tensor() && size_of(part_of(operand.dtype)) == 8;
  });
  if (wide) return std::make_unique<JudgeIn<long double>>(test, seed, golden, standard);
  return std::make_unique<JudgeIn<double>>(test, seed, golden, standard);
}

}  // namespace opgauge
