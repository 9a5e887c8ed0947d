#include "base/text.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "base/names.h"
#include "base/numbers.h"

namespace opgauge {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Text, ListsSplitOutsideBracketsOnly) {
  EXPECT_THAT(split_list("[4x2, [8, 16], normal(0, 1)]"),
              ElementsAre("4x2", "[8, 16]", "normal(0, 1)"));
  EXPECT_THAT(split_list("[1, 2], [3]"), ElementsAre("[1, 2]", "[3]"));
  EXPECT_THAT(split_list("[]"), ElementsAre());
}

TEST(Text, PrintableIsOneLineOfValidUtf8) {
  EXPECT_EQ(printable("a\nb\033[31m\xC2\x9B\xFF\xED\xA0\x80 昇腾"), "a b [31m ???? 昇腾");
}

TEST(Text, ShellWordsAreQuotedWhereTheyMustBe) {
  EXPECT_EQ(shell_command({"a/b=1", "it's $(x)", ""}), R"(a/b=1 'it'\''s $(x)' '')");
}

TEST(Names, TheNearestIsSuggested) {
  EXPECT_THAT(unknown_name("key", "sahpe", {"seed", "shape", "shapes"}).what(),
              HasSubstr("did you mean 'shape'?"));
}

TEST(Names, AFarOneIsNotSuggested) {
  const std::vector<std::string> known = {"lerp", "lt_tensor", "require.min_gbps"};
  EXPECT_STREQ(unknown_name("op", "abs", known).what(),
               "unknown op 'abs' (known: lerp, lt_tensor, require.min_gbps)");
  EXPECT_THAT(unknown_name("op", "lt", known).what(), HasSubstr("mean 'lt_tensor'?"));
  EXPECT_THAT(unknown_name("op", "min_gbps", known).what(), HasSubstr("mean 'require.min_gbps'?"));
}

TEST(Numbers, IntegersStayExactTo64Bits) {
  EXPECT_EQ(parse_number("18446744073709551615"), 0x1p64L - 1);
  EXPECT_EQ(parse_number("-2^53-1"), -0x1p53L - 1);
  EXPECT_EQ(format_number(0x1p53L + 1), "9007199254740993");
  EXPECT_EQ(parse_number("1.00E-08"), 1e-8);
  EXPECT_EQ(parse_number("TRUE"), 1);
  EXPECT_TRUE(std::signbit(parse_number("-0")));
}

TEST(Numbers, AnythingElseIsRefused) {
  for (const char* text : {"", "-", "--1", "1x", "1,5", "1e999", "2^", "2^9999", "- 1", "."}) {
    EXPECT_THROW(parse_number(text), ParseError) << text;
  }
  EXPECT_THROW(parse_integer("1.5", 0), ParseError);
  EXPECT_THROW(parse_integer("nan", 0), ParseError);
  EXPECT_THROW(parse_seconds("0"), ParseError);
  EXPECT_THROW(parse_bytes("64"), ParseError);
}

TEST(Numbers, UnitsScale) {
  EXPECT_DOUBLE_EQ(parse_seconds("20ms"), 0.02);
  EXPECT_EQ(parse_seconds("2 h"), 7200);
  EXPECT_EQ(parse_bytes("1.5GiB"), 0x1.8p30);
  EXPECT_EQ(format_bytes(0x1.8p30), "1.5 GiB");
}

RC_GTEST_PROP(Numbers, SurviveFormatting, (uint64_t bits, int64_t integer)) {
  const auto real = std::bit_cast<double>(bits * 0x9E3779B97F4A7C15);
  RC_PRE(!std::isnan(real));
  RC_ASSERT(parse_number(format_number(real)) == real);
  RC_ASSERT(parse_number(format_number(integer)) == integer);
}

}  // namespace
}  // namespace opgauge
