// The parser descends through Python's levels of precedence, and makes each step as it is read.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <optional>
#include <utility>

#include "base/names.h"
#include "base/text.h"
#include "formula/formula.h"
#include "formula/step_writer.h"
#include "formula/tokens.h"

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

bool has(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::count(names, name) > 0;
}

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

class FormulaParser {
 public:
  FormulaParser(std::string_view text, const FormulaNames& names, const StepWriter& writer,
                Variables variables)
      : tokens_(tokenize(text)), names_(names), writer_(writer), variables_(std::move(variables)) {}

  std::map<std::string, size_t> read_lines(bool one_serves_all) {
    std::map<std::string, size_t> results;
    while (skip_line_ends()) {
      const Token first = peek();
      if (read_assertion() || read_assignment(results)) {
        require_end_of_line();
        continue;
      }
      const size_t step = expression();
      require_end_of_line();
      if (skip_line_ends())
        fail(first, "only the last line may be a lone expression; write NAME = ... here");
      if (!one_serves_all && (names_.outputs.size() > 1 || !results.empty()))
        fail(first, "say which output this is, as in " + quote(names_.outputs.back() + " = ..."));
      for (const std::string& output : names_.outputs) results[output] = step;
    }
    return results;
  }

  const Variables& variables() const { return variables_; }

  size_t expression() {
    const size_t value = operation(1);
    const Token word = peek();
    if (!take("if")) return value;
    const size_t condition = operation(1);
    require("else");
    return call(word, "where", {condition, value, inner_expression()});
  }

 private:
  const Token& peek(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  bool take(std::string_view text) {
    if (peek().text != text) return false;
    ++next_;
    return true;
  }
  bool skip_line_ends() {
    while (peek().type == Token::Type::kEndOfLine) ++next_;
    return peek().type != Token::Type::kEnd;
  }

  [[noreturn]] void fail(const Token& token, const std::string& cause) const {
    writer_.fail(token.offset, cause);
  }
  [[noreturn]] void expected(const std::string& what) const {
    const bool has_ended = peek().type >= Token::Type::kEndOfLine;
    fail(peek(), fmt::format("expected {}, but found {}", what,
                             has_ended ? "the end of the line" : quote(peek().text)));
  }
  void require(std::string_view text) {
    if (!take(text)) expected(quote(text));
  }
  void require_end_of_line() const {
    if (peek().type < Token::Type::kEndOfLine) expected("an operator or the end of the line");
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

  bool read_assertion() {
    const Token word = peek();
    if (!take("assert")) return false;
    const char* start = peek().text.data();
    const size_t condition = expression();
    const std::string_view last = tokens_[next_ - 1].text;
    add(word, {Primitive::kAssert, {condition}, 0, {}, {}, {start, last.data() + last.size()}});
    return true;
  }

  // Several names take the items of a tuple, or the parts of a tensor along its first axis.
  bool read_assignment(std::map<std::string, size_t>& results) {
    size_t count = 0;
    while (peek(2 * count).type == Token::Type::kName && peek(2 * count + 1).text == ",") ++count;
    if (peek(2 * count).type != Token::Type::kName || peek(2 * count + 1).text != "=") return false;
    const Token first = peek();
    const size_t start = std::exchange(next_, next_ + 2 * ++count);
    const size_t value = expression();
    if (count > 1) {
      const size_t fits = writer_.expand(first.offset, fmt::format("len(a) == {}", count), value);
      add(first, {Primitive::kAssert, {fits}, 0, {}, {}, fmt::format("{} parts", count)});
    }
    for (size_t i = 0; i < count; ++i) {
      const std::string name(tokens_[start + 2 * i].text);
      const size_t step = variables_[name] =
          count == 1
              ? value
              : add(first, {Primitive::kSubscript, {value, writer_.integer(first.offset, i)}});
      if (has(names_.outputs, name)) results[name] = step;
    }
    return true;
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
      ++next_;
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
    if (name.type != Token::Type::kName) expected("a name");
    ++next_;
    if (take("(")) return function_call(name, {value});
    if (attribute_body(name.text).empty())
      fail(name, "a tensor has T, mT, shape, ndim and size, but no " + quote(name.text));
    return writer_.expand(name.offset, attribute_body(name.text), value);
  }

  size_t atom() {
    if (is_module(peek().text) && peek(1).text == ".") next_ += 2;
    const Token token = peek();
    if (take("(")) return sequence(token, ")", false);
    if (take("[")) return sequence(token, "]", true);
    if (take("...")) return add(token, {Primitive::kEllipsis});
    if (token.type == Token::Type::kString) {
      if (!writer_.is_in_a_body() && (next_ < 2 || tokens_[next_ - 2].text != "tie"))
        fail(token, "a string can only follow a string argument and == or !=");
      ++next_;
      return add(token, {.primitive = Primitive::kText, .text = unquoted(token)});
    }
    const bool is_name = token.type == Token::Type::kName && !is_keyword(token.text);
    if (token.type != Token::Type::kNumber && !is_name) expected("a value");
    ++next_;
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
        expected(quote(closing));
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
    require("None");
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
    next_ += 2;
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
      if (is_named) next_ += 2;
      if (!is_named && !keywords.empty()) expected("a keyword");
      const size_t step = inner_expression();
      is_named ? keywords.push_back({first.text, step, first.offset}) : operands.push_back(step);
      if (peek().text != ")" && !take(",")) expected("',' or ')'");
    }
    // In Python max(x, 0) is the larger of two values, and in NumPy it reduces axis 0.
    if (has({"min", "max"}, function.text) && !is_a_method && operands.size() > 1) {
      fail(function, fmt::format("in NumPy, {0} reduces a tensor; write {0}imum(a, b), or {0}(a, "
                                 "axis=b)",
                                 function.text));
    }
    return writer_.call(function.offset, function.text, operands, keywords);
  }

  std::vector<Token> tokens_;
  const FormulaNames& names_;
  StepWriter writer_;
  Variables variables_;
  size_t next_ = 0;
  int depth_ = 0;
};

}  // namespace

size_t parse_body(std::string_view text, const StepWriter& writer, Variables variables) {
  return FormulaParser(text, {}, writer, std::move(variables)).expression();
}

bool Formula::is_elementwise() const {
  return std::ranges::all_of(steps, opgauge::is_elementwise, &Step::primitive);
}

bool Formula::reads(std::string_view argument) const {
  return std::ranges::count(steps, argument, &Step::argument) > 0;
}

Formula parse_formula(const std::string& text, const FormulaNames& names, const Formula* prefix,
                      Sequel sequel) {
  if (text.size() > kMaxFormulaBytes)
    throw FormulaError(0, fmt::format("the formula is over {} bytes long", kMaxFormulaBytes));
  Formula formula = prefix != nullptr ? *prefix : Formula{};
  formula.text = text;
  const bool is_an_error = prefix != nullptr && sequel == Sequel::kError;
  Variables variables(formula.locals.begin(), formula.locals.end());
  for (const auto& result : formula.results) {
    if (is_an_error || !has(names.numbers, result.first)) variables.insert(result);
  }
  FormulaParser parser(text, names, {formula.steps, formula.steps.size() + kMaxFormulaSteps, {}},
                       std::move(variables));
  std::map<std::string, size_t> results = parser.read_lines(is_an_error);
  if (!is_an_error && !results.empty()) results.merge(formula.results);
  for (const std::string& output : names.outputs) {
    if (!results.contains(output))
      throw FormulaError(text.size(), "the formula does not compute " + quote(output));
  }
  formula.results = std::move(results);
  for (const auto& [name, step] : parser.variables()) {
    if (!has(names.numbers, name) && !has(names.outputs, name) && !named_constant(name))
      formula.locals[name] = step;
  }
  return formula;
}

}  // namespace opgauge
