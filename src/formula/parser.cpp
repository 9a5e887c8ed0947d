// The parser descends through Python's levels of precedence, and makes each step as it is read.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <optional>
#include <tuple>

#include "base/names.h"
#include "base/text.h"
#include "formula/formula.h"
#include "formula/tokens.h"

namespace opgauge {
namespace {

using Variables = std::map<std::string, size_t, std::less<>>;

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
    {"**", "power", 12}});
// clang-format on

bool has(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::count(names, name) > 0;
}

bool is_keyword(std::string_view name) {
  return has({"and", "or", "not", "if", "else", "is"}, name);
}

std::string_view without_module(std::string_view name) {
  for (const std::string_view module : {"np.", "numpy.", "math.", "torch."}) {
    if (name.starts_with(module)) return name.substr(module.size());
  }
  return name;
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
  if (name == "index") return Step{Primitive::kIndex};
  return std::nullopt;
}

class FormulaParser {
 public:
  // The body of a composite function is parsed too, and its steps stand at `call_offset`.
  FormulaParser(std::string_view text, const FormulaNames& names, std::vector<Step>& steps,
                Variables variables, std::optional<size_t> call_offset = {})
      : tokens_(tokenize(text)),
        names_(names),
        steps_(steps),
        variables_(std::move(variables)),
        call_offset_(call_offset) {}

  std::map<std::string, size_t> read_lines(bool one_serves_all) {
    std::map<std::string, size_t> results;
    while (skip_line_ends()) {
      const Token first = peek();
      if (first.type == Token::Type::kName && peek(1).text == "=") {
        next_ += 2;
        const std::string name(first.text);
        const size_t step = variables_[name] = expression();
        if (has(names_.outputs, name)) results[name] = step;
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
    for (const std::string& output : names_.outputs) {
      if (!results.contains(output)) fail(peek(), "the formula does not compute " + quote(output));
    }
    return results;
  }

  size_t expression() {
    const size_t value = operation(1);
    const Token word = peek();
    if (!take("if")) return value;
    const size_t condition = operation(1);
    require("else");
    return call(word, "where", {condition, value, nested([&] { return expression(); })});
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
    throw FormulaError(call_offset_.value_or(token.offset), cause);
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

  // A step that is already there is used again.
  size_t add(const Token& token, Step step) {
    const auto identity = [](const Step& s) {
      return std::tie(s.primitive, s.operands, s.constant, s.kind, s.argument, s.text);
    };
    for (size_t i = 0; i < steps_.size(); ++i) {
      const bool has_same_sign = std::signbit(steps_[i].constant) == std::signbit(step.constant);
      if (has_same_sign && identity(steps_[i]) == identity(step)) return i;
    }
    if (steps_.size() >= kMaxFormulaSteps)
      fail(token, fmt::format("the formula has over {} steps", kMaxFormulaSteps));
    step.offset = call_offset_.value_or(token.offset);
    steps_.push_back(std::move(step));
    return steps_.size() - 1;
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
    return take("+") ? operand(kSignLevel) : atom();
  }

  size_t atom() {
    const Token token = peek();
    if (take("(")) {
      const size_t inner = nested([&] { return expression(); });
      require(")");
      return inner;
    }
    if (token.type == Token::Type::kString)
      fail(token, "a string can only follow a string argument and == or !=");
    const bool is_name = token.type == Token::Type::kName && !is_keyword(token.text);
    if (token.type != Token::Type::kNumber && !is_name) expected("a value");
    ++next_;
    if (token.type == Token::Type::kNumber) return number(token);
    if (take("(")) return call(token, without_module(token.text), arguments());
    if (take("is")) return test_for_none(token);
    return has(names_.strings, token.text) ? test_of_string(token) : variable(token);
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
    if (const std::optional<Step> step = named_constant(without_module(name)))
      return add(token, *step);
    std::vector<std::string> known = names_.numbers;
    for (const auto& each : variables_) known.push_back(each.first);
    known.insert(known.end(), {"pi", "inf", "nan", "True", "False", "index"});
    fail(token, unknown_name("name", name, known).what());
  }

  size_t test_for_none(const Token& token) {
    const bool is_negated = take("not");
    require("None");
    if (!has(names_.optional, token.text)) fail(token, quote(token.text) + " is not optional");
    const size_t test =
        add(token, {.primitive = Primitive::kIsNone, .argument = std::string(token.text)});
    return is_negated ? call(token, "logical_not", {test}) : test;
  }

  size_t test_of_string(const Token& token) {
    const bool is_negated = peek().text == "!=";
    if ((!is_negated && peek().text != "==") || peek(1).type != Token::Type::kString)
      fail(token, fmt::format("{0} is a string; test it as in {0} == 'text'", token.text));
    const std::string_view text = peek(1).text;
    next_ += 2;
    const size_t test = add(token, {.primitive = Primitive::kIsText,
                                    .argument = std::string(token.text),
                                    .text = std::string(text.substr(1, text.size() - 2))});
    return is_negated ? call(token, "logical_not", {test}) : test;
  }

  std::vector<size_t> arguments() {
    const Token function = tokens_[next_ - 2];
    require_known(function, without_module(function.text));
    std::vector<size_t> operands;
    while (!take(")")) {
      if (peek(1).text == "=") fail(peek(), "functions take their operands by position");
      operands.push_back(nested([&] { return expression(); }));
      if (peek().text != ")" && !take(",")) expected("',' or ')'");
    }
    return operands;
  }

  void require_known(const Token& token, std::string_view name) const {
    if (!name.empty() && (find_primitive(name) || find_composite(name) != nullptr)) return;
    if (name == "min" || name == "max")
      fail(token, fmt::format("in NumPy, {0} reduces a tensor; write {0}imum(a, b)", name));
    if (has({"sum", "mean", "prod", "var", "std", "cumsum", "argmax", "argmin"}, name))
      fail(token, "a formula is elementwise, so it has no " + quote(name));
    fail(token, unknown_name("function", name, function_names()).what());
  }

  size_t call(const Token& token, std::string_view name, const std::vector<size_t>& operands) {
    const std::optional<Primitive> primitive = find_primitive(name);
    const Composite* composite = primitive ? nullptr : find_composite(name);
    const size_t wanted = primitive ? info_of(*primitive).operands : composite->operands;
    if (operands.size() != wanted) {
      fail(token, fmt::format("{} takes {}, not {}", name,
                              counted(static_cast<int64_t>(wanted), "operand"), operands.size()));
    }
    if (primitive) return apply(token, *primitive, operands);
    Variables parameters;
    for (size_t i = 0; i < wanted; ++i) parameters[{static_cast<char>('a' + i)}] = operands[i];
    return FormulaParser(composite->body, {}, steps_, std::move(parameters),
                         call_offset_.value_or(token.offset))
        .expression();
  }

  size_t apply(const Token& token, Primitive primitive, const std::vector<size_t>& operands) {
    const Step last = steps_[operands.back()];
    const bool ends_in_a_number = last.primitive == Primitive::kConstant && last.kind > Kind::kBool;
    if (primitive == Primitive::kNegative && ends_in_a_number) {
      const bool is_integer = last.kind == Kind::kInteger;
      return add(token,
                 {.constant = is_integer ? 0 - last.constant : -last.constant, .kind = last.kind});
    }
    // Kernels multiply for a square or a cube, which has a tighter bound than a power.
    if (primitive == Primitive::kPower && ends_in_a_number && last.kind == Kind::kInteger &&
        (last.constant == 2 || last.constant == 3)) {
      const size_t square = call(token, "multiply", {operands[0], operands[0]});
      return last.constant == 2 ? square : call(token, "multiply", {square, operands[0]});
    }
    Step step{primitive};
    std::ranges::copy(operands, step.operands.begin());
    return add(token, step);
  }

  std::vector<Token> tokens_;
  const FormulaNames& names_;
  std::vector<Step>& steps_;
  Variables variables_;
  std::optional<size_t> call_offset_;
  size_t next_ = 0;
  int depth_ = 0;
};

}  // namespace

bool Formula::reads(std::string_view argument) const {
  return std::ranges::count(steps, argument, &Step::argument) > 0;
}

Formula parse_formula(const std::string& text, const FormulaNames& names, const Formula* prefix) {
  if (text.size() > kMaxFormulaBytes)
    throw FormulaError(0, fmt::format("the formula is over {} bytes long", kMaxFormulaBytes));
  Formula formula{text};
  Variables variables;
  if (prefix != nullptr) {
    formula.steps = prefix->steps;
    variables.insert(prefix->results.begin(), prefix->results.end());
  }
  formula.results =
      FormulaParser(text, names, formula.steps, std::move(variables)).read_lines(prefix != nullptr);
  return formula;
}

}  // namespace opgauge
