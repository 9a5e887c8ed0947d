#include "fuzz/properties.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace opgauge::properties {
namespace {

std::string one_of(const char* texts) { return *rc::gen::elementOf(split(texts, " ")); }

std::string number() {
  return one_of(
      "0 -0 1 -1 0.5 -2.5 1e-322 255 -129 65520 3.39e38 -1e300 9007199254740993 "
      "18446744073709551615 -9223372036854775808 inf -inf nan True");
}

// Half of the time, one character is replaced.
std::string perhaps_corrupted(std::string text) {
  if (!text.empty() && *rc::gen::arbitrary<bool>()) {
    text[*rc::gen::resize(100, rc::gen::inRange<size_t>(0, text.size()))] =
        *rc::gen::elementOf(std::string("()[]{},:.'\"\\x^-+e0 \xEF"));
  }
  return text;
}

Node any_literal(int depth) {
  Node node{static_cast<Node::Kind>(*rc::gen::resize(100, rc::gen::inRange(0, depth < 3 ? 4 : 2)))};
  if (node.is_text()) node.text = *rc::gen::container<std::string>(rc::gen::inRange(' ', '~'));
  const int count = node.is_list() || node.is_map() ? *rc::gen::element(0, 1, 3) : 0;
  for (int i = 0; i < (node.is_map() ? 2 * count : count); ++i)
    node.items.push_back(any_literal(depth + 1));
  return node;
}

RC_GTEST_PROP(Shapes, EverySpellingGivesTheSameShape, ()) {
  const auto shape =
      *rc::gen::container<Shape>(*rc::gen::element(2, 3, 8), rc::gen::inRange<int64_t>(0, 100));
  const std::string crossed = format_shape(shape);
  const std::string listed = replace_all(crossed, "x", ", ");
  for (const std::string& text :
       {crossed, replace_all(crossed, "x", " × "), replace_all(crossed, "x", "*"),
        fmt::format("[{}]", listed), fmt::format("({},)", listed)}) {
    RC_ASSERT(parse_shapes(text) == std::vector<Shape>{shape});
  }
}

RC_GTEST_PROP(Shapes, AnyTextIsRefusedOrReadsBack, ()) {
  const char* sizes = "0 7 2^56 2^10-1 1e3 1..9:2 2^4..2^6 8.0";
  RC_ASSERT(
      shapes_read_back(perhaps_corrupted(fmt::format("{}x{}", one_of(sizes), one_of(sizes)))));
  RC_ASSERT(layout_reads_back(perhaps_corrupted(fmt::format("strides({}, 1)+4", one_of(sizes)))));
}

RC_GTEST_PROP(Ranges, AnyTextIsRefusedOrReadsBack, ()) {
  RC_ASSERT(data_reads_back(perhaps_corrupted(
      fmt::format("{}({}..{})+plant({})", one_of("uniform truncated decades normal"), number(),
                  number(), number()))));
  RC_ASSERT(tolerance_reads_back(perhaps_corrupted(fmt::format("rtol({})+ptol(0.1)", number()))));
}

RC_GTEST_PROP(Ranges, AnImportedOneFitsEveryType, ()) {
  RC_ASSERT(range_fits_every_type(fmt::format("({}, {})", number(), number())));
  RC_ASSERT(
      range_fits_every_type(perhaps_corrupted(fmt::format("(None, {}, {})", number(), number()))));
}

RC_GTEST_PROP(PythonLiteral, ReadsBackWhatPythonWrites, ()) {
  const std::string text = write_literal(any_literal(0));
  RC_ASSERT(write_literal(parse_python_literal(text)) == text);
  RC_ASSERT(literal_reads_back(perhaps_corrupted(text)));
}

RC_GTEST_PROP(Formulas, AnyTextIsRefusedOrGivesAProgram, ()) {
  const char* values = "x -y n b 1.5 0x1F (s=='tanh') sigmoid(x) where(x,y,n)";
  const char* operators = "+ ** // < & ^ << == and";
  const std::string formula = fmt::format("{} {} {} {} {}", one_of(values), one_of(operators),
                                          one_of(values), one_of(operators), one_of(values));
  RC_ASSERT(formula_gives_a_program(perhaps_corrupted(formula)));
  RC_ASSERT(definitions_can_be_found(perhaps_corrupted(fmt::format(
      "{{Mix: {{args: {{x: tensor, y: tensor, n: int64 = 2, b: scalar = 1, s: string = tanh, "
      "out: output}}, dtypes: [{}], formula: \"{}\", in_place: true}}}}",
      one_of("bool int8 fp16 complex64"), formula))));
}

TEST(PythonLiteral, ParenthesesWithoutACommaOnlyGroup) {
  const std::vector<std::pair<const char*, const char*>> table = {
      {"((2))", "'2'"},
      {"(2,)", "['2',]"},
      {"[2]", "['2',]"},
      {"(())", "[]"},
      {"1, 2", "['1','2',]"},
      {"- float( \"inf\" )", "'-inf'"},
      {"{'a': (None,),}", "{'a':[None,],}"}};
  for (const auto& [text, written] : table)
    EXPECT_EQ(write_literal(parse_python_literal(text)), written);
}

TEST(PythonLiteral, ABackslashGoesOnlyBeforeAQuoteOrABackslash) {
  EXPECT_EQ(parse_python_literal(R"('a\'b\"c\\d')").text, R"(a'b"c\d)");
  EXPECT_EQ(parse_python_literal(R"('fp\q32')").text, R"(fp\q32)");
  // Without it, these bytes would join into a full-width letter.
  EXPECT_TRUE(literal_reads_back("'\xEF\\\xBD\x83'"));
}

}  // namespace
}  // namespace opgauge::properties
