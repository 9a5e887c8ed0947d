// The parser descends through Python's levels of precedence, and makes each step as it is read.
#include "formula/parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <optional>

#include "base/names.h"
#include "base/text.h"

namespace opgauge {
namespace {

// An infix operator is a call of a function. A higher level binds more tightly.
struct Infix {
  std::string_view symbol;
  std::string_view function;
  int level;
};
constexpr int kNotLevel = 3;
constexpr int kComparisonLevel = 4;
constexpr int kSignLevel = 11;
// clang-format off
constexpr auto kInfixes = std::to_array<Infix>({
    {"or", "logical_or", 1}, {"and", "logical_and", 2},
    {"<", "less", 4}, {"<=", "less_equal", 4}, {">", "greater", 4}, {">=", "greater_equal", 4},
    {"==", "equal", 4}, {"!=", "not_equal", 4},
    {"|", "bitwise_or", 5}, {"^", "bitwise_xor", 6}, {"&", "bitwise_and", 7},
    {"<<", "left_shift", 8}, {">>", "right_shift", 8}, {"+", "add", 9}, {"-", "subtract", 9},
    {"*", "multiply", 10}, {"/", "divide", 10}, {"//", "floor_divide", 10}, {"%", "remainder", 10},
    {"@", "matmul", 10}, {"**", "power", 12}});
// clang-format on

bool is_keyword(std::string_view name) {
  return has({"and", "or", "not", "if", "else", "is", "assert"}, name);
}

bool is_module(std::string_view name) { return has({"np", "numpy", "math", "torch"}, name); }

// This gives a formula of `a`.
std::string_view attribute_body(std::string_view name) {
  static const std::map<std::string_view, std::string_view> bodies = {
      {"T", "transpose(a)"},      {"mT", "swapaxes(a, -1, -2)"}, {"shape", "_shape(a)"},
      {"ndim", "len(_shape(a))"}, {"size", "size(a)"},           {"real", "real(a)"},
      {"imag", "imag(a)"}};
  return bodies.contains(name) ? bodies.at(name) : "";
}

std::optional<Step> named_constant(std::string_view name) {
  const auto constant = [](Number value, Kind kind) {
    return Step{.constant = value, .kind = kind};
  };
  if (name == "pi") return constant(std::numbers::pi_v<Number>, Kind::kFloating);
  if (name == "e") return constant(std::numbers::e_v<Number>, Kind::kFloating);
  if (name == "inf") return constant(HUGE_VALL, Kind::kFloating);
  if (name == "nan") return constant(NAN, Kind::kFloating);
  if (name == "True" || name == "False") return constant(name == "True" ? 1 : 0, Kind::kBool);
  if (name == "None" || name == "newaxis") return Step{Primitive::kNone};
  if (name == "index") return Step{Primitive::kIndex};
  return std::nullopt;
}

class ExpressionParser {
 public:
  ExpressionParser(TokenReader& tokens, StepWriter& writer, const FormulaNames& names,
                   const Variables& variables)
      : tokens_(tokens), writer_(writer), names_(names), variables_(variables) {}

  size_t expression() {
    const size_t value = operation(1);
    const Token word = peek();
    if (!take("if")) return value;
    const size_t condition = operation(1);
    tokens_.require("else");
    return call(word, "where", {condition, value, inner_expression()});
  }

 private:
  const Token& peek(ptrdiff_t ahead = 0) const { return tokens_.peek(ahead); }
  bool take(std::string_view text) { return tokens_.take(text); }
  [[noreturn]] void fail(const Token& token, const std::string& cause) const {
    writer_.fail(token.offset, cause);
  }

  template <class Read>
  size_t nested(Read read) {
    if (++depth_ > kMaxFormulaDepth)
      fail(peek(), fmt::format("the formula is nested over {} levels deep", kMaxFormulaDepth));
    const size_t step = read();
    --depth_;
    return step;
  }

  size_t add(const Token& token, Step step) { return writer_.add(token.offset, std::move(step)); }
  size_t call(const Token& token, std::string_view name, const std::vector<size_t>& operands) {
    return writer_.call(token.offset, name, operands);
  }
  size_t inner_expression() {
    return nested([&] { return expression(); });
  }

  // This reads operations of this level or higher. As in Python, a < b < c compares both pairs.
  size_t operation(int level) {
    size_t left = prefixed(level);
    size_t previous = left;
    bool was_comparison = false;
    while (true) {
      const Token token = peek();
      const auto* const infix = std::ranges::find(kInfixes, token.text, &Infix::symbol);
      if (infix == kInfixes.end() || infix->level < level) return left;
      tokens_.skip();
      const size_t right =
          nested([&] { return operation(std::min(infix->level + 1, kSignLevel)); });
      const bool chains = was_comparison && infix->level == kComparisonLevel;
      const size_t result = call(token, infix->function, {chains ? previous : left, right});
      left = chains ? call(token, "bitwise_and", {left, result}) : result;
      previous = right;
      was_comparison = infix->level == kComparisonLevel;
    }
  }

  size_t prefixed(int level) {
    const Token token = peek();
    const auto operand = [&](int its_level) {
      return nested([&] { return operation(its_level); });
    };
    if (level <= kNotLevel && take("not")) return call(token, "logical_not", {operand(kNotLevel)});
    if (take("-")) return call(token, "negative", {operand(kSignLevel)});
    if (take("~")) return call(token, "invert", {operand(kSignLevel)});
    return take("+") ? operand(kSignLevel) : suffixed();
  }

  size_t suffixed() {
    size_t value = atom();
    while (true) {
      const Token token = peek();
      if (take("[")) {
        if (peek().text == "[") fail(peek(), "a subscript takes numbers and slices, but no list");
        value = add(token, {Primitive::kSubscript, {value, sequence(token, "]", false)}});
      } else if (take(".")) {
        value = member(value);
      } else {
        return value;
      }
    }
  }

  size_t member(size_t value) {
    const Token name = peek();
    if (name.type != Token::Type::kName) tokens_.expected("a name");
    tokens_.skip();
    if (take("(")) return function_call(name, {value});
    if (attribute_body(name.text).empty())
      fail(name, "a tensor has T, mT, shape, ndim and size, but no " + quote(name.text));
    return writer_.expand(name.offset, attribute_body(name.text), value);
  }

  size_t atom() {
    if (is_module(peek().text) && peek(1).text == ".") tokens_.skip(2);
    const Token token = peek();
    if (take("(")) return sequence(token, ")", false);
    if (take("[")) return sequence(token, "]", true);
    if (take("...")) return add(token, {Primitive::kEllipsis});
    if (token.type == Token::Type::kString) {
      if (!writer_.is_in_a_body() && peek(-2).text != "tie")
        fail(token, "a string can only follow a string argument and == or !=");
      tokens_.skip();
      return add(token, {.primitive = Primitive::kText, .text = unquoted(token)});
    }
    const bool is_name = token.type == Token::Type::kName && !is_keyword(token.text);
    if (token.type != Token::Type::kNumber && !is_name) tokens_.expected("a value");
    tokens_.skip();
    if (token.type == Token::Type::kNumber) return number(token);
    if (take("(")) return function_call(token, {});
    if (take("is")) return test_for_none(token);
    return has(names_.strings, token.text) ? test_of_string(token) : variable(token);
  }

  static std::string unquoted(const Token& token) {
    return std::string(token.text.substr(1, token.text.size() - 2));
  }

  // One item without a comma is only that item, unless the brackets make a list.
  size_t sequence(const Token& opening, std::string_view closing, bool is_a_list) {
    std::vector<size_t> items;
    bool has_comma = false;
    while (!take(closing)) {
      items.push_back(closing == "]" ? slice_or_item() : inner_expression());
      if (take(",")) {
        has_comma = true;
      } else if (peek().text != closing) {
        tokens_.expected(quote(closing));
      }
    }
    return items.size() == 1 && !has_comma && !is_a_list ? items.front()
                                                         : writer_.tuple(opening.offset, items);
  }

  size_t slice_or_item() {
    const Token first = peek();
    const auto part = [&] {
      const bool is_blank = has({":", ",", "]"}, peek().text);
      return is_blank ? add(first, {Primitive::kNone}) : inner_expression();
    };
    const size_t start = first.text == ":" ? part() : inner_expression();
    if (!take(":")) return start;
    const size_t stop = part();
    const size_t stride = take(":") ? part() : add(first, {Primitive::kNone});
    return add(first, {Primitive::kSlice, {start, stop, stride}});
  }

  size_t number(const Token& token) {
    const std::string text(token.text);
    char* end = nullptr;
    const Number value = std::strtold(text.c_str(), &end);
    if (*end != '\0') fail(token, quote(text) + " is not a number");
    if (std::isinf(static_cast<double>(value)))
      fail(token, quote(text) + " is too large; write inf");
    const char* marks = is_hexadecimal(text) ? ".pP" : ".eE";
    const bool is_whole =
        text.find_first_of(marks) == std::string::npos && holds(DType::kUint64, value);
    return add(token, {.constant = value, .kind = is_whole ? Kind::kInteger : Kind::kFloating});
  }

  size_t variable(const Token& token) {
    const std::string name(token.text);
    if (const auto found = variables_.find(name); found != variables_.end()) return found->second;
    if (has(names_.numbers, name))
      return add(token, {.primitive = Primitive::kArgument, .argument = name});
    if (has(names_.outputs, name)) fail(token, quote(name) + " is an output, and has no value yet");
    if (const std::optional<Step> step = named_constant(name)) return add(token, *step);
    std::vector<std::string> known = names_.numbers;
    for (const auto& each : variables_) known.push_back(each.first);
    known.insert(known.end(), {"pi", "inf", "nan", "True", "False", "index"});
    fail(token, unknown_name("name", name, known).what());
  }

  size_t test_for_none(const Token& token) {
    const bool is_negated = take("not");
    tokens_.require("None");
    if (!writer_.is_in_a_body() && !has(names_.optional, token.text))
      fail(token, quote(token.text) + " is not optional");
    const size_t test =
        writer_.is_in_a_body()
            ? call(token, "equal", {variable(token), add(token, {Primitive::kNone})})
            : add(token, {.primitive = Primitive::kIsNone, .argument = std::string(token.text)});
    return is_negated ? call(token, "logical_not", {test}) : test;
  }

  size_t test_of_string(const Token& token) {
    const bool is_negated = peek().text == "!=";
    if ((!is_negated && peek().text != "==") || peek(1).type != Token::Type::kString)
      fail(token, fmt::format("{0} is a string; test it as in {0} == 'text'", token.text));
    const std::string text = unquoted(peek(1));
    tokens_.skip(2);
    const size_t test =
        add(token,
            {.primitive = Primitive::kIsText, .argument = std::string(token.text), .text = text});
    return is_negated ? call(token, "logical_not", {test}) : test;
  }

  // A method has its first operand already.
  size_t function_call(const Token& function, std::vector<size_t> operands) {
    writer_.require_function(function.offset, function.text);
    const bool is_a_method = !operands.empty();
    std::vector<StepWriter::Keyword> keywords;
    while (!take(")")) {
      const Token first = peek();
      const bool is_named = first.type == Token::Type::kName && peek(1).text == "=";
      if (is_named) tokens_.skip(2);
      if (!is_named && !keywords.empty()) tokens_.expected("a keyword");
      const size_t step = inner_expression();
      is_named ? keywords.push_back({first.text, step, first.offset}) : operands.push_back(step);
      if (peek().text != ")" && !take(",")) tokens_.expected("',' or ')'");
    }
    // In Python max(x, 0) is the larger of two values, and in NumPy it reduces axis 0.
    if (has({"min", "max"}, function.text) && !is_a_method && operands.size() > 1) {
      fail(function, fmt::format("in NumPy, {0} reduces a tensor; write {0}imum(a, b), or {0}(a, "
                                 "axis=b)",
                                 function.text));
    }
    return writer_.call(function.offset, function.text, operands, keywords);
  }

  TokenReader& tokens_;
  StepWriter& writer_;
  const FormulaNames& names_;
  const Variables& variables_;
  int depth_ = 0;
};

}  // namespace

size_t parse_expression(TokenReader& tokens, StepWriter& writer, const FormulaNames& names,
                        const Variables& variables) {
  return ExpressionParser(tokens, writer, names, variables).expression();
}

bool is_a_constant(std::string_view name) { return named_constant(name).has_value(); }

}  // namespace opgauge
