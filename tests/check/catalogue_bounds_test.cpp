// Every operator of the catalogue must have a bound that a slightly wrong result misses.
#include <gmock/gmock.h>

#include "check/judge.h"
#include "config/case_builder.h"
#include "golden/elements.h"
#include "ops/cases.h"

namespace opgauge {
namespace {

// This holds the right output of a case, and judges it with one element changed.
class RightOutput {
 public:
  explicit RightOutput(const Case& test_case)
      : case_(test_case),
        output_(test_case.first_output()),
        golden_(variants_of(test_case, output_, Product::kFull).front().golden) {
    for_each_element(test_case, [&](const ElementValues&, const Expected<Number>& expected) {
      values_.push_back(expected.value);
    });
  }

  const std::vector<Value<Number>>& values() const { return values_; }

  ValueCheck judge_with(size_t index, Number real_part) const {
    const DType part = part_of(output_.dtype);
    std::vector<std::byte> bytes(values_.size() * size_of(output_.dtype));
    for (size_t i = 0; i < values_.size(); ++i) {
      const std::array<uint64_t, 2> bits = {
          encode(part, i == index ? real_part : values_[i].real()),
          encode(part, values_[i].imag())};
      store_low_bytes(std::span(bits).first(size_of(output_.dtype) / size_of(part)), size_of(part),
                      &bytes[i * size_of(output_.dtype)], size_of(part));
    }
    const auto judge = make_judge(case_, output_, 1, *golden_, {});
    judge->add({0, values_.size(), bytes.data(), 0});
    return judge->conclude();
  }

 private:
  const Case& case_;
  const Operand& output_;
  std::shared_ptr<const GoldenModel> golden_;
  std::vector<Value<Number>> values_;
};

// An integer is off by one, and a float by `ulps` of its own size or of `least`.
Number slightly_wrong(DType dtype, Value<Number> value, double ulps, Number least, int direction) {
  if (!is_integral(dtype))
    return value.real() + direction * ulps * format_of(dtype).ulp(std::max(std::abs(value), least));
  const Number next = neighbour_in(dtype, value.real(), direction);
  return next != value.real() ? next : neighbour_in(dtype, value.real(), -direction);
}

TEST(CatalogueBounds, OneSlightlyWrongElementFailsForEveryOperator) {
  for (const Op& op : shipped_ops().ops()) {
    SCOPED_TRACE(op.name);
    std::optional<Case> test_case;
    for (const Shape& shape : {Shape{2, 6}, Shape{12}, Shape{2, 2, 3}, Shape{2, 2, 2, 3}}) {
      if (!test_case) test_case = plain_case(op, default_dtype(op), shape);
    }
    const RightOutput right(test_case.value());
    const DType dtype = test_case->first_output().dtype;
    const ValueCheck untouched = right.judge_with(SIZE_MAX, 0);
    ASSERT_EQ(untouched.verdict(), Verdict::kPass) << untouched.error.value_or("");
    EXPECT_EQ(untouched.accuracy.unjudged, 0);

    // Where terms cancel, a bound is many ULPs of the result, but few of the terms.
    int sharp = 0;
    Number largest = 1;
    for (const Value<Number> value : right.values()) largest = std::max(largest, std::abs(value));
    for (size_t i = 0; i < right.values().size(); ++i) {
      const Value<Number> value = right.values()[i];
      const auto fails = [&](double ulps, Number least) {
        const Number wrong = slightly_wrong(dtype, value, ulps, least, i % 2 == 0 ? 1 : -1);
        return right.judge_with(i, std::isfinite(wrong) ? wrong : 0).verdict() == Verdict::kFail;
      };
      // The bound on a sum grows with its terms, of which the largest element gives the size.
      EXPECT_TRUE(op.is_elementwise ? fails(256, 1) : fails(2048, largest)) << "element " << i;
      sharp += fails(32, 0) ? 1 : 0;
    }
    if (op.is_elementwise) {
      EXPECT_GE(sharp, 3);
    }
  }
}

}  // namespace
}  // namespace opgauge
