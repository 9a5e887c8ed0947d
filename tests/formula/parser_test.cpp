#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formula/program.h"

namespace opgauge::parser_test {
namespace {

using testing::HasSubstr;

const FormulaNames kNames{.numbers = {"a", "b", "c", "d", "bias"},
                          .strings = {"mode"},
                          .optional = {"bias"},
                          .outputs = {"out"}};
const FormulaNames kTwoOutputs{.numbers = {"a"}, .outputs = {"first", "second"}};

// This writes a step as nested calls.
std::string written(const std::vector<Step>& steps, size_t i) {
  const Step& step = steps.at(i);
  if (step.primitive == Primitive::kConstant)
    return fmt::format("{}", static_cast<double>(step.constant));
  if (step.primitive == Primitive::kIsNone) return step.argument + " is None";
  if (step.inputs().empty()) return step.argument + step.text;
  std::vector<std::string> operands;
  for (const size_t input : step.inputs()) operands.push_back(written(steps, input));
  return fmt::format("{}({})", info_of(step.primitive).name, fmt::join(operands, ", "));
}

std::string tree_of(const std::string& text) {
  const Formula formula = parse_formula(text, kNames);
  return written(formula.steps, formula.results.at("out"));
}

std::string repeated(const std::string& text, size_t count) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += text;
  return all;
}

// The sign $ marks where the error must point, and is not part of the formula.
void expect_error(std::string text, const std::string& cause,
                  const std::function<void(const std::string&)>& read = tree_of) {
  const size_t offset = text.find('$');
  text.erase(offset, 1);
  try {
    read(text);
    ADD_FAILURE() << text << " is accepted";
  } catch (const FormulaError& error) {
    EXPECT_THAT(error.what(), HasSubstr(cause)) << text;
    EXPECT_EQ(error.offset, offset) << text;
  }
}

TEST(FormulaParser, EachOperatorCallsItsFunction) {
  const std::vector<std::pair<const char*, const char*>> table = {
      {"a + b", "add(a, b)"},
      {"a - b", "subtract(a, b)"},
      {"a * b", "multiply(a, b)"},
      {"a / b", "divide(a, b)"},
      {"a // b", "floor_divide(a, b)"},
      {"a % b", "remainder(a, b)"},
      {"a ** b", "power(a, b)"},
      {"a << b", "left_shift(a, b)"},
      {"a >> b", "right_shift(a, b)"},
      {"a & b", "bitwise_and(a, b)"},
      {"a | b", "bitwise_or(a, b)"},
      {"a ^ b", "bitwise_xor(a, b)"},
      {"a < b", "less(a, b)"},
      {"a <= b", "less_equal(a, b)"},
      {"a > b", "less(b, a)"},
      {"a >= b", "less_equal(b, a)"},
      {"a == b", "equal(a, b)"},
      {"a != b", "not_equal(a, b)"},
      {"-a", "negative(a)"},
      {"+a", "a"},
      {"~a", "invert(a)"},
      {"not a", "equal(a, 0)"},
      {"a if b else c", "where(b, a, c)"},
      {"a ** 2", "multiply(a, a)"},
      {"a ** 3", "multiply(multiply(a, a), a)"},
      {"a ** 2.0", "power(a, 2)"},
      {"np.exp(torch.abs(a),)", "exp(abs(a))"}};
  for (const auto& [text, tree] : table) EXPECT_EQ(tree_of(text), tree);
}

TEST(FormulaParser, GroupsEveryPairOfOperatorsAsPythonDoes) {
  // These are the rows of the table of precedence in Python's reference, from the loosest.
  const std::vector<std::vector<std::string>> levels = {
      {"or"},       {"and"},    {"<", "<=", ">", ">=", "==", "!="},
      {"|"},        {"^"},      {"&"},
      {"<<", ">>"}, {"+", "-"}, {"*", "/", "//", "%"},
      {"**"}};
  std::map<std::string, size_t> level_of;
  for (size_t i = 0; i < levels.size(); ++i) {
    for (const std::string& symbol : levels[i]) level_of[symbol] = i;
  }
  for (const auto& [first, first_level] : level_of) {
    for (const auto& [second, second_level] : level_of) {
      const char* grouped = "(a {} b) {} c";
      if (first_level < second_level || second == "**") grouped = "a {} (b {} c)";
      if (first_level == 2 && second_level == 2) grouped = "(a {} b) & (b {} c)";
      EXPECT_EQ(tree_of(fmt::format("a {} b {} c", first, second)),
                tree_of(fmt::format(fmt::runtime(grouped), first, second)));
    }
  }
}

TEST(FormulaParser, GroupsPrefixesAndChoicesAsPythonDoes) {
  const std::vector<std::pair<const char*, const char*>> table = {
      {"-a ** b", "-(a ** b)"},
      {"-2 ** a", "-(2 ** a)"},
      {"a ** -b * c", "(a ** (-b)) * c"},
      {"a ** -b ** c", "a ** (-(b ** c))"},
      {"-a // b", "(-a) // b"},
      {"~a & b", "(~a) & b"},
      {"a - -b", "a - (-b)"},
      {"not a < b", "not (a < b)"},
      {"not a and b", "(not a) and b"},
      {"a or not b and c", "a or ((not b) and c)"},
      {"not bias is None", "bias is not None"},
      {"a < b < c < d", "(a < b) & (b < c) & (c < d)"},
      {"a < b + c < d", "(a < b + c) & (b + c < d)"},
      {"a < b and c < d", "(a < b) and (c < d)"},
      {"a + b if c or d else a - b", "(a + b) if (c or d) else (a - b)"},
      {"a if b else c if d else 1", "a if b else (c if d else 1)"}};
  for (const auto& [text, grouped] : table) EXPECT_EQ(tree_of(text), tree_of(grouped)) << text;
}

TEST(FormulaParser, ReadsNumbersWithTheirKinds) {
  using enum Kind;
  const std::vector<std::tuple<const char*, Number, Kind>> table = {
      {"7", 7, kInteger},
      {"-7", -7, kInteger},
      {"-0", 0, kInteger},
      {"-0.0", -0.0, kFloating},
      {"7.", 7, kFloating},
      {".5", 0.5, kFloating},
      {"1E+2", 100, kFloating},
      {"0x1e", 30, kInteger},
      {"0X1E", 30, kInteger},
      {"0x1p-2", 0.25, kFloating},
      {"0X1P-2", 0.25, kFloating},
      {"18446744073709551615", 0x1p64L - 1, kInteger},
      {"18446744073709551616", 0x1p64L, kFloating},
      {"-math.inf", -HUGE_VALL, kFloating},
      {"True", 1, kBool}};
  for (const auto& [text, value, kind] : table) {
    const Formula formula = parse_formula(text, kNames);
    const Step& step = formula.steps.at(formula.results.at("out"));
    EXPECT_EQ(step.constant, value) << text;
    EXPECT_EQ(std::signbit(step.constant), std::signbit(value)) << text;
    EXPECT_EQ(step.kind, kind) << text;
  }
  EXPECT_EQ(tree_of("0x1e+2"), "add(30, 2)");
}

TEST(FormulaParser, ReadsLinesAndSharesSteps) {
  EXPECT_EQ(tree_of("t = a + b  # a remark\r\n\nt = t * c; out = (t -\n d)\n"),
            "subtract(multiply(add(a, b), c), d)");
  EXPECT_EQ(parse_formula("exp(a) + exp(a)", kNames).steps.size(), 3);
  EXPECT_EQ(tree_of("a * 0.0 + a * -0.0"), "add(multiply(a, 0), multiply(a, -0))");
  const Formula both = parse_formula("first = -a\nsecond = exp(first)", kTwoOutputs);
  EXPECT_EQ(written(both.steps, both.results.at("second")), "exp(negative(a))");
  const Formula after = parse_formula("abs(first)", kTwoOutputs, &both);
  EXPECT_EQ(written(after.steps, after.results.at("second")), "abs(negative(a))");
}

TEST(FormulaParser, ReadsTheBodyOfEveryFunction) {
  for (const std::string& name : function_names()) {
    const std::optional<Primitive> primitive = find_primitive(name);
    std::vector<std::string> operands = {"a", "b", "c"};
    operands.resize(primitive ? info_of(*primitive).operands : find_composite(name)->operands);
    const Formula formula =
        parse_formula(fmt::format("{}({})", name, fmt::join(operands, ", ")), kNames);
    EXPECT_THAT(written(formula.steps, formula.results.at("out")),
                testing::ContainsRegex("[( ]" + operands.back() + "[,)]"));
  }
}

TEST(FormulaParser, PointsAtEachMistake) {
  const std::vector<std::pair<const char*, const char*>> table = {
      {"$", "does not compute 'out'"},
      {"t = a$", "does not compute 'out'"},
      {"$a\nb", "only the last line may be a lone expression"},
      {"out = a\n$b", "say which output this is"},
      {"a +$", "expected a value, but found the end of the line"},
      {"a +$\nb", "expected a value, but found the end of the line"},
      {"a * $)", "expected a value, but found ')'"},
      {"a + $not b", "expected a value, but found 'not'"},
      {"a + $if b else c", "expected a value, but found 'if'"},
      {"(a + b$", "expected ')'"},
      {"a $b", "expected an operator or the end of the line"},
      {"a if b$", "expected 'else'"},
      {"hypot(a $b)", "expected ',' or ')'"},
      {"bias is $a", "expected 'None'"},
      {"1 + $a is None", "'a' is not optional"},
      {"a == $'tanh'", "a string can only follow a string argument"},
      {"1 + $mode", "mode is a string"},
      {"$mode == a", "mode is a string"},
      {"mode == $'tanh\n'", "no closing quote"},
      {"a * $2b", "'2b' is not a number"},
      {"$1.5f", "'1.5f' is not a number"},
      {"$1e999", "'1e999' is too large"},
      {"a + $out", "'out' is an output"},
      {"a + $biaz", "'bias'"},
      {"a + $tanhh(a)", "'tanh'"},
      {"np.$", "expected a value"},
      {"$max(a, b)", "write maximum(a, b)"},
      {"a / $_sum(a, 0)", "unknown function"},
      {"$median(a)", "write median_low"},
      {"sum(a, $axes=0)", "'axes' is unknown; the function is sum(a, axis=None, keepdims=False)"},
      {"sum(a, 0, $dim=1)", "'axis' is given twice"},
      {"sum(a, axis=0, $b)", "expected a keyword"},
      {"$cumsum(a)", "'axis' is missing"},
      {"$trace(a, b)", "too many operands"},
      {"a.$dtype", "but no 'dtype'"},
      {"a[$[0, 1]]", "no list"},
      {"a[0$", "expected ']'"},
      {"clip(a, $min=0)", "by position"},
      {"1 + $exp(a, b)", "exp takes 1 operand, not 2"},
      {"$clip()", "clip takes 3 operands, not 0"},
      {"a $&& b", "write 'and', 'or' and 'not'"},
      {"a $|| b", "write 'and', 'or' and 'not'"},
      {"$!a", "write 'and', 'or' and 'not'"},
      {"a $? b : c", "where(condition, a, b)"},
      {"a + ${b}", "cannot hold '{'"},
      {"a $× b", "cannot hold '×'; use ASCII"}};
  for (const auto& [text, cause] : table) expect_error(text, cause);
  const auto read_two = [](const std::string& text) { parse_formula(text, kTwoOutputs); };
  expect_error("$a + 1", "say which output this is", read_two);
  expect_error("first = a$", "does not compute 'second'", read_two);
}

TEST(FormulaParser, StopsAtItsLimits) {
  const std::string longest = "a" + std::string(kMaxFormulaBytes - 1, ' ');
  EXPECT_EQ(tree_of(longest), "a");
  expect_error("$ " + longest, "over 8192 bytes");

  const std::string most_steps = "a" + repeated(" + a", kMaxFormulaSteps - 1);
  EXPECT_EQ(parse_formula(most_steps, kNames).steps.size(), kMaxFormulaSteps);
  expect_error(most_steps + " $+ a", "over 500 steps");
  expect_error(most_steps + " + $sigmoid(a)", "over 500 steps");

  const std::vector<std::pair<std::string, std::string>> nestings = {
      {"(", ")"}, {"exp(", ")"}, {"-", ""}, {"not ", ""}, {"a ** ", ""}, {"a if a else ", ""}};
  for (const auto& [open, close] : nestings) {
    const std::string before = repeated(open, kMaxFormulaDepth);
    const std::string after = repeated(close, kMaxFormulaDepth);
    EXPECT_NO_THROW(parse_formula(fmt::format("{}a{}", before, after), kNames)) << open;
    expect_error(fmt::format("{}{}$a{}{}", before, open, close, after), "over 40 levels");
  }
}

// The argument c is a double of 0.1, d is 2, bias is None, and mode is 'tanh'.
Program program_for(const std::string& text) {
  const std::map<std::string, ArgumentFacts> facts = {{"a", {}},
                                                      {"b", {}},
                                                      {"c", {.value = Fixed::of(0.1)}},
                                                      {"d", {.value = Fixed::of(2)}},
                                                      {"bias", {.is_none = true}},
                                                      {"mode", {.text = "tanh"}}};
  return {parse_formula(text, kNames), "out",
          [&](const std::string& name) { return facts.at(name); }};
}

TEST(FormulaProgram, KeepsOnlyTheBranchThatTheCaseTakes) {
  for (const char* condition :
       {"d", "d == 2", "d > 1", "d >= 2", "1 < d <= 2", "0 < 1 < d < 3", "not d != 2",
        "bias is None", "mode == 'tanh'", "mode != \"none\"", "bias is None or bias > 0",
        "a > 0 or d == 2", "d == 2 and mode == 'tanh'", "not (bias is not None and bias > 0)",
        "~(bias is not None)", "(d == 0) | (d == 1) | (bias is None)", "c == 0.1", "c <= 0.1"}) {
    const Program taken = program_for(fmt::format("a if {} else bias + b", condition));
    EXPECT_EQ(written(taken.steps(), taken.steps().size() - 1), "a") << condition;
    EXPECT_EQ(taken.steps().size(), 1) << condition;
    EXPECT_EQ(program_for(fmt::format("a if not ({}) else b", condition)).result().argument, "b")
        << condition;
  }
  // The operator & joins bits, so these are not tests.
  for (const char* condition : {"a > 0 and d == 2", "a > d", "d & 1", "~d"}) {
    EXPECT_EQ(program_for(fmt::format("a if {} else b", condition)).result().primitive,
              Primitive::kWhere)
        << condition;
  }
  expect_error("a + $bias", "bias is optional", program_for);
  expect_error("$bias if a > 0 else b", "bias is optional", program_for);
}

TEST(FormulaProgram, GivesEachResultItsKind) {
  using enum Kind;
  const auto kind_of_result = [](const std::string& text, Kind kind) {
    Program program = program_for(text);
    program.assign_kinds([&](const std::string&) { return kind; });
    return program.result().kind;
  };
  const std::vector<std::tuple<const char*, Kind, Kind>> table = {
      {"a + b", kBool, kInteger},       {"a & b", kBool, kBool},
      {"a << b", kBool, kInteger},      {"a // b", kInteger, kInteger},
      {"a / b", kInteger, kFloating},   {"a * 0.5", kInteger, kFloating},
      {"floor(a)", kInteger, kInteger}, {"where(a, 1, 2)", kFloating, kInteger},
      {"a < b", kFloating, kBool},      {"complex(a, b)", kFloating, kComplex},
      {"abs(a)", kComplex, kFloating},  {"a == b", kComplex, kBool}};
  for (const auto& [text, operands, result] : table)
    EXPECT_EQ(kind_of_result(text, operands), result) << text;

  const auto in = [&](Kind kind) {
    return [&kind_of_result, kind](const std::string& text) { kind_of_result(text, kind); };
  };
  expect_error("a $^ 2", "a power is written **", in(kFloating));
  expect_error("a < 0 $| b > 1", "needs parentheses", in(kFloating));
  expect_error("1 + $relu(a)", "maximum does not take a complex value", in(kComplex));
}

}  // namespace
}  // namespace opgauge::parser_test
