#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <set>

#include "base/errors.h"
#include "tensor/element.h"
#include "tensor/generator.h"
#include "tensor/indexer.h"
#include "tensor/special_values.h"

namespace opgauge {
namespace {

using enum DType;
using testing::ElementsAre;

Number decode_bits(DType dtype, uint64_t bits) {
  Number value = 0;
  decode<Number>(dtype, reinterpret_cast<const std::byte*>(&bits), {&value, 1});
  return value;
}

std::vector<uint64_t> generate(DType dtype, const char* data, size_t count, int ordinal = 0) {
  const Generator generator(dtype, parse_data(data).at(0), 42, ordinal);
  std::vector<uint64_t> words(count);
  for (int64_t key = 0; key < std::ssize(words); ++key) {
    generator.fill({&key, 1}, reinterpret_cast<std::byte*>(&words[key]));
  }
  return words;
}

TEST(DType, GoesByManyNames) {
  for (const char* name : {"fp32", "FLOAT", "ACL_FLOAT", "float32", "torch.float32", "DT_FLOAT"}) {
    EXPECT_EQ(parse_dtype(name), kFp32) << name;
  }
  EXPECT_EQ(parse_dtype("half"), kFp16);
  EXPECT_EQ(parse_dtype("ACL_BF16"), kBf16);
}

TEST(DType, PromotesAsPyTorchDoes) {
  EXPECT_EQ(promote(kFp16, kBf16), kFp32);
  EXPECT_EQ(promote(kInt64, kFp16), kFp16);
  EXPECT_EQ(promote(kUint8, kInt8), kInt16);
  EXPECT_EQ(promote(kBool, kUint8), kUint8);
  EXPECT_EQ(promote(kComplex64, kFp64), kComplex128);
  EXPECT_EQ(promote(kUint16, kUint16), kUint16);
  EXPECT_EQ(promote(kUint16, kBool), std::nullopt);
}

TEST(Element, Every16BitValueSurvivesAndTiesGoToEven) {
  for (const DType dtype : {kFp16, kBf16}) {
    for (uint64_t bits = 0; bits < 0x10000; ++bits) {
      const Number value = decode_bits(dtype, bits);
      if (std::isnan(value)) continue;
      ASSERT_EQ(encode(dtype, value), bits);
      const Number next = decode_bits(dtype, bits + 1);
      if (!std::isfinite(value + next)) continue;
      ASSERT_EQ(encode(dtype, (value + next) / 2), bits + bits % 2);
      ASSERT_EQ(neighbour_in(dtype, value, bits < 0x8000 ? 1 : -1), next);
      ASSERT_EQ(neighbour_in(dtype, next, bits < 0x8000 ? -1 : 1), value);
    }
  }
  EXPECT_EQ(decode_bits(kFp16, 0x3C01), 1 + 0x1p-10);
  EXPECT_EQ(decode_bits(kFp16, 0x8001), -0x1p-24);
  EXPECT_EQ(encode(kFp16, 65519), 0x7BFF);
  EXPECT_EQ(encode(kFp16, 65520), 0x7C00);
}

RC_GTEST_PROP(Element, RoundingAgreesWithTheProcessor, (uint64_t bits)) {
  const double value = std::ldexp(double(bits * 0x9E3779B97F4A7C15), *rc::gen::inRange(-220, 70));
  RC_ASSERT(kFp32Format.round(value) == static_cast<float>(value));
  RC_ASSERT(kFp64Format.round(value / 3.0L) == static_cast<double>(value / 3.0L));
}

TEST(Shape, IsReadInEverySpelling) {
  for (const char* text : {"4x2", "4X2", "4 × 2", "4*2", "[4, 2]", "(4,2,)", "2^2x2^2-2"}) {
    EXPECT_THAT(parse_shapes(text), ElementsAre(Shape{4, 2})) << text;
  }
  EXPECT_THAT(parse_shapes("0x4"), ElementsAre(Shape{0, 4}));
  EXPECT_THAT(parse_shapes("[]"), ElementsAre(Shape{}));
  EXPECT_THAT(parse_shapes("2^3..40x2"), ElementsAre(Shape{8, 2}, Shape{16, 2}, Shape{32, 2}));
  EXPECT_THAT(parse_shapes("0..5:2"), ElementsAre(Shape{0}, Shape{2}, Shape{4}));
}

TEST(Shape, IsRefusedWhenMalformed) {
  for (const char* text : {"", "4x", "4xx2", "-1", "1.024", "1,024", "[4, 2", "8..4", "0..8",
                           "2^60", "2^30x2^30", "1x1x1x1x1x1x1x1x1", "4x2, 8x8", "1..2^40:1"}) {
    EXPECT_THROW(parse_shapes(text), ParseError) << text;
  }
}

TEST(Shape, Broadcasts) {
  EXPECT_EQ(broadcast({3, 1}, {2, 1, 4}), (Shape{2, 3, 4}));
  EXPECT_EQ(broadcast({0}, {1}), Shape{0});
  EXPECT_EQ(broadcast({0}, {3}), std::nullopt);
}

TEST(Layout, GivesTheDocumentedViews) {
  const auto view = [](const char* text) { return make_view({2, 3, 4}, parse_layout(text)); };
  EXPECT_THAT(view("transposed").strides, ElementsAre(12, 1, 3));
  EXPECT_THAT(view("strided").strides, ElementsAre(24, 8, 2));
  EXPECT_EQ(view("offset").storage_size(), 25);
  EXPECT_EQ(view("strides(100, 10, 1)+5").storage_size(), 129);
  EXPECT_FALSE(view("strides(12, 3, 1)").is_nested());
  EXPECT_THROW(parse_layout("strided(3)"), ParseError);
}

RC_GTEST_PROP(Indexer, VisitsEachElementOnceAndFindsItInTheOtherView, ()) {
  const auto rank = *rc::gen::inRange<size_t>(0, 6);
  const auto pick = [&](int64_t low, int64_t high) {
    return *rc::gen::container<Shape>(rank, rc::gen::resize(100, rc::gen::inRange(low, high)));
  };
  const View walked{pick(1, 5), pick(0, 40), 3};
  View other{walked.shape, pick(0, 40), 7};
  for (int64_t& size : other.shape) size = *rc::gen::element(size, int64_t{1});
  std::vector<int64_t> indexes(element_count(walked.shape));
  std::vector<int64_t> offsets(indexes.size());
  Indexer(walked, make_view(walked.shape, {})).fill(0, indexes);
  const auto cut = *rc::gen::inRange<size_t>(0, indexes.size());
  Indexer(walked, other).fill(0, std::span(offsets).first(cut));
  Indexer(walked, other).fill(static_cast<int64_t>(cut), std::span(offsets).subspan(cut));
  RC_ASSERT(std::set(indexes.begin(), indexes.end()).size() == indexes.size());
  for (size_t i = 0; i < indexes.size(); ++i) {
    int64_t expected = other.offset;
    int64_t rest = indexes[i];
    for (size_t axis = rank; axis-- > 0; rest /= walked.shape[axis]) {
      if (other.shape[axis] > 1) expected += rest % walked.shape[axis] * other.strides[axis];
    }
    RC_ASSERT(offsets[i] == expected);
  }
}

RC_GTEST_PROP(Generator, AnElementDependsOnlyOnItsKey, (uint64_t stream)) {
  const DType dtype = *rc::gen::elementOf(all_dtypes());
  const char* data = *rc::gen::element<const char*>("uniform", "normal", "ties", "bits", "special",
                                                    "truncated+plant(0, 1)", "decades");
  const Generator generator(dtype, parse_data(data).at(0), stream, 1);
  const auto keys = *rc::gen::container<std::vector<int64_t>>(rc::gen::nonNegative<int64_t>());
  BlockBytes together{};
  BlockBytes apart{};
  generator.fill(keys, together.data());
  for (size_t i = keys.size(); i-- > 0;) generator.fill({&keys[i], 1}, &apart[i * size_of(dtype)]);
  RC_ASSERT(together == apart);
}

RC_GTEST_PROP(Generator, AWalkGivesTheElementsOfItsKeys, (uint64_t stream)) {
  const DType dtype = *rc::gen::elementOf(all_dtypes());
  const char* data = *rc::gen::element<const char*>("uniform", "uniform+plant(0, 1)", "ties");
  Generator generator(dtype, parse_data(data).at(0), stream, 1);
  if (*rc::gen::arbitrary<bool>()) generator.shift({{*rc::gen::inRange<int64_t>(0, 300), 9}});
  const Shape shape = {3, 100};
  const View rows{shape, {*rc::gen::element<int64_t>(100, 128), 1}};
  const Indexer walk(make_view(shape, {}), rows);
  const int64_t position = *rc::gen::inRange<int64_t>(0, 200);
  std::vector<int64_t> keys(*rc::gen::inRange<size_t>(1, 100));
  walk.fill(position, keys);
  BlockBytes walked{};
  BlockBytes listed{};
  generator.fill(walk, position, keys.size(), walked.data());
  generator.fill(keys, listed.data());
  RC_ASSERT(walked == listed);
}

RC_GTEST_PROP(Probe, AValueDependsOnlyOnItsKey, (uint64_t stream, bool cancels)) {
  const Probe probe{.length = *rc::gen::inRange<int64_t>(1, 40),
                    .stride = *rc::gen::inRange<int64_t>(1, 4),
                    .cancels = cancels,
                    .ends = 8,
                    .fine = 0x1p-12,
                    .first = 3,
                    .head = 5,
                    .peak = 64,
                    .echo = 32};
  std::vector<int64_t> keys(200);
  for (int64_t i = 0; i < std::ssize(keys); ++i) keys[i] = 7 + i * probe.stride;
  std::vector<double> together(keys.size());
  std::vector<double> apart(keys.size());
  probe.fill(keys, stream, together.data());
  for (size_t i = 0; i < keys.size(); ++i) probe.fill({&keys[i], 1}, stream, &apart[i]);
  RC_ASSERT(together == apart);
}

TEST(Generator, DistributionsHaveTheirMoments) {
  const auto moments = [](DType dtype, const char* data) {
    Number sum = 0;
    Number squares = 0;
    const std::vector<uint64_t> words = generate(dtype, data, 100'000);
    for (const uint64_t bits : words) {
      sum += decode_bits(dtype, bits) / words.size();
      squares += decode_bits(dtype, bits) * decode_bits(dtype, bits) / words.size();
    }
    return std::pair<double, double>(sum, squares - sum * sum);
  };
  const auto near = [](double mean, double variance) {
    return testing::Pair(testing::DoubleNear(mean, 0.04), testing::DoubleNear(variance, 0.15));
  };
  EXPECT_THAT(moments(kFp32, "uniform(-2..4)"), near(1, 3));
  EXPECT_THAT(moments(kFp64, "normal(1, 3)"), near(1, 9));
  EXPECT_THAT(moments(kUint8, "uniform(-5..5)"), near(2.5, 35.0 / 12));
  EXPECT_THAT(moments(kInt64, "uniform(-1.5..1.5)"), near(0, 2.0 / 3));
}

TEST(Generator, PlantsAQuarterAndEachValueInATinyTensor) {
  const char* data = "uniform(1..2)+plant(nan, -0, inf)";
  EXPECT_THAT(generate(kFp16, data, 3), testing::UnorderedElementsAre(0x7E00, 0x8000, 0x7C00));
  const std::vector<uint64_t> words = generate(kFp16, data, 60'000);
  for (const uint64_t bits : {0x7E00, 0x8000, 0x7C00}) {
    EXPECT_NEAR(std::ranges::count(words, bits), 5000, 250);
  }
}

TEST(Generator, TruncationGivesZeroADoubleShare) {
  const std::vector<uint64_t> words = generate(kInt8, "truncated(-2..2)", 40'000);
  EXPECT_NEAR(std::ranges::count(words, 0), 20'000, 400);
  EXPECT_NEAR(std::ranges::count(words, 0xFF), 10'000, 400);
  EXPECT_NEAR(std::ranges::count(words, 1), 10'000, 400);
}

TEST(Generator, DecadesReachEveryMagnitudeWithinTheRange) {
  std::set<int> exponents;
  for (const uint64_t bits : generate(kFp32, "decades(-1..inf)", 20'000)) {
    const Number value = decode_bits(kFp32, bits);
    ASSERT_TRUE(value >= -1 && std::isfinite(value)) << value;
    if (value >= 0x1p-126) exponents.insert(std::ilogb(value));
  }
  EXPECT_EQ(exponents.size(), 254);
}

TEST(DataSpec, ReadsBackWhatItWrites) {
  for (const char* text : {"truncated(-2..2)+plant(-2:2)", "decades(-inf..1e+30)+plant(nan:-0)",
                           "special+plant(18446744073709551615)"}) {
    EXPECT_EQ(format_data(parse_data(text).at(0)), text);
  }
  for (const char* text : {"uniform+plant()", "uniform+normal", "plant(1)", "decades(2..1)"}) {
    EXPECT_THROW(parse_data(text), ParseError) << text;
  }
}

TEST(Generator, BitsAndSpecialsCoverEveryValueAndPair) {
  const std::vector<uint64_t> halves = generate(kFp16, "bits", 0x10000);
  EXPECT_EQ(std::set(halves.begin(), halves.end()).size(), 0x10000);
  const auto pairs = [](DType dtype, const char* data, size_t count) {
    const std::vector<uint64_t> a = generate(dtype, data, count, 0);
    const std::vector<uint64_t> b = generate(dtype, data, count, 1);
    std::set<std::pair<uint64_t, uint64_t>> seen;
    for (size_t i = 0; i < count; ++i) seen.emplace(a[i], b[i]);
    return seen.size();
  };
  EXPECT_EQ(pairs(kInt8, "bits", 0x10000), 0x10000);
  // NaN is listed twice.
  EXPECT_EQ(pairs(kFp32, "special", kSpecialValueCount * kSpecialValueCount), 47 * 47);
  for (const DType dtype : all_dtypes()) {
    EXPECT_EQ(special_values(part_of(dtype)).size(), kSpecialValueCount);
  }
}

RC_GTEST_PROP(View, NeverCountsTooFewDistinctElements, ()) {
  View view;
  for (int rank = *rc::gen::inRange(0, 4); rank > 0; --rank) {
    view.shape.push_back(*rc::gen::resize(100, rc::gen::inRange(1, 6)));
    view.strides.push_back(*rc::gen::resize(100, rc::gen::inRange(0, 12)));
  }
  std::set<int64_t> addresses;
  const Indexer indexer(make_view(view.shape, {}), view);
  for (int64_t i = 0; i < element_count(view.shape); ++i) addresses.insert(indexer.at(i));
  RC_ASSERT(view.distinct_elements() >= std::ssize(addresses));
  if (view.is_nested()) RC_ASSERT(view.distinct_elements() == std::ssize(addresses));
}

TEST(View, CountsNeitherRepeatsNorGaps) {
  EXPECT_EQ((View{{100, 10}, {0, 7}, 3}.distinct_elements()), 10);
  EXPECT_EQ((View{{4, 9, 5}, {100, 0, 2}}.distinct_elements()), 20);
  EXPECT_EQ((View{{4, 5}, {2, 2}}.distinct_elements()), 8);
}

TEST(Generator, EncodingsHoldNegativeNaNsAndLargeBoolBytes) {
  using testing::IsSupersetOf;
  EXPECT_THAT(generate(kFp32, "encodings", 48),
              IsSupersetOf({0xFFC00000U, 0xFFFFFFFFU, 0x7F800001U, 0xFF800000U, 0U}));
  EXPECT_THAT(generate(kFp16, "encodings", 48), IsSupersetOf({0xFE00U, 0x7C01U, 0x3C00U}));
  EXPECT_THAT(generate(kBool, "encodings", 48), IsSupersetOf({0U, 1U, 2U, 0x80U, 0xFFU}));
}

}  // namespace
}  // namespace opgauge
