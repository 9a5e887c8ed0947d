// This file reads the lines of a formula: assignments, assertions, and a last lone expression.
#include "formula/formula.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "formula/parser.h"

namespace opgauge {
namespace {

class LineReader {
 public:
  // The formula has the steps and the names of any formula that it continues.
  LineReader(Formula& formula, const FormulaNames& names, bool is_an_error)
      : formula_(formula),
        names_(names),
        is_an_error_(is_an_error),
        tokens_(formula.text),
        writer_(formula.steps, formula.steps.size() + kMaxFormulaSteps, std::nullopt),
        variables_(formula.locals.begin(), formula.locals.end()) {
    for (const auto& result : formula.results) {
      if (is_an_error || !has(names.numbers, result.first)) variables_.insert(result);
    }
  }

  void read() && {
    while (skip_line_ends()) {
      if (!read_assertion() && !read_assignment()) read_lone_expression();
    }
    if (!is_an_error_ && !results_.empty()) results_.merge(formula_.results);
    for (const std::string& output : names_.outputs) {
      if (!results_.contains(output))
        throw FormulaError(formula_.text.size(), "the formula does not compute " + quote(output));
    }
    formula_.results = std::move(results_);
    for (const auto& [name, step] : variables_) {
      if (!has(names_.numbers, name) && !has(names_.outputs, name) && !is_a_constant(name))
        formula_.locals[name] = step;
    }
  }

 private:
  bool skip_line_ends() {
    while (tokens_.peek().type == Token::Type::kEndOfLine) tokens_.skip();
    return tokens_.peek().type != Token::Type::kEnd;
  }

  size_t rest_of_line() {
    const size_t step = parse_expression(tokens_, writer_, names_, variables_);
    if (tokens_.peek().type < Token::Type::kEndOfLine)
      tokens_.expected("an operator or the end of the line");
    return step;
  }

  void add_assertion(size_t offset, size_t condition, std::string text) {
    writer_.add(
        offset,
        {.primitive = Primitive::kAssert, .operands = {condition}, .text = std::move(text)});
  }

  bool read_assertion() {
    if (!tokens_.take("assert")) return false;
    const size_t start = tokens_.peek().offset;
    const size_t condition = rest_of_line();
    const Token& last = tokens_.peek(-1);
    add_assertion(start, condition,
                  formula_.text.substr(start, last.offset + last.text.size() - start));
    return true;
  }

  // Several names take the items of a tuple, or the parts of a tensor along its first axis.
  bool read_assignment() {
    std::vector<std::string> targets;
    for (std::string_view after = ","; after != "=";) {
      const Token& name = tokens_.peek(2 * std::ssize(targets));
      if (after != "," || name.type != Token::Type::kName) return false;
      after = tokens_.peek(2 * std::ssize(targets) + 1).text;
      targets.emplace_back(name.text);
    }
    const size_t offset = tokens_.peek().offset;
    const size_t count = targets.size();
    tokens_.skip(2 * std::ssize(targets));
    const size_t value = rest_of_line();
    if (count > 1)
      add_assertion(offset, writer_.expand(offset, fmt::format("len(a) == {}", count), value),
                    fmt::format("{} parts", count));
    for (size_t i = 0; i < count; ++i) {
      const size_t step =
          count == 1 ? value : writer_.expand(offset, fmt::format("a[{}]", i), value);
      variables_[targets[i]] = step;
      if (has(names_.outputs, targets[i])) results_[targets[i]] = step;
    }
    return true;
  }

  void read_lone_expression() {
    const size_t offset = tokens_.peek().offset;
    const size_t step = rest_of_line();
    if (skip_line_ends())
      throw FormulaError(offset,
                         "only the last line may be a lone expression; write NAME = ... here");
    if (!is_an_error_ && (names_.outputs.size() > 1 || !results_.empty()))
      throw FormulaError(
          offset, "say which output this is, as in " + quote(names_.outputs.back() + " = ..."));
    for (const std::string& output : names_.outputs) results_[output] = step;
  }

  Formula& formula_;
  const FormulaNames& names_;
  bool is_an_error_;
  TokenReader tokens_;
  StepWriter writer_;
  Variables variables_;
  std::map<std::string, size_t> results_;
};

}  // namespace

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
  LineReader(formula, names, prefix != nullptr && sequel == Sequel::kError).read();
  return formula;
}

}  // namespace opgauge
