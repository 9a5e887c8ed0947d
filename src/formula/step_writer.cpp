#include "formula/step_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/names.h"
#include "base/text.h"
#include "formula/parser.h"

namespace opgauge {
namespace {

// PyTorch has other names for some keywords.
std::string_view numpy_keyword(std::string_view name) {
  if (name == "dim") return "axis";
  if (name == "keepdim") return "keepdims";
  return name == "correction" ? "ddof" : name;
}

}  // namespace

void StepWriter::fail(size_t offset, const std::string& cause) const {
  throw FormulaError(call_offset_.value_or(offset), cause);
}

// A step that is already there is used again.
size_t StepWriter::add(size_t offset, Step step) {
  const auto identity = [](const Step& s) {
    return std::tie(s.primitive, s.operands, s.constant, s.kind, s.argument, s.text);
  };
  for (size_t i = 0; i < steps_.size(); ++i) {
    const bool has_same_sign = std::signbit(steps_[i].constant) == std::signbit(step.constant);
    if (has_same_sign && identity(steps_[i]) == identity(step)) return i;
  }
  if (steps_.size() >= limit_)
    fail(offset, fmt::format("the formula has over {} steps", kMaxFormulaSteps));
  step.offset = call_offset_.value_or(offset);
  steps_.push_back(std::move(step));
  return steps_.size() - 1;
}

size_t StepWriter::tuple(size_t offset, const std::vector<size_t>& items) {
  size_t whole = add(offset, {Primitive::kEmptyTuple});
  for (const size_t item : items) whole = add(offset, {Primitive::kAppend, {whole, item}});
  return whole;
}

void StepWriter::require_function(size_t offset, std::string_view name) const {
  const bool is_known =
      find_primitive(name) || find_composite(name) != nullptr || find_function(name) != nullptr;
  if (is_known && !name.empty() && (call_offset_ || !name.starts_with('_'))) return;
  if (name == "median") fail(offset, "write median_low, which takes the lower middle element");
  std::vector<std::string> names = function_names();
  for (const Function& function : keyword_functions()) {
    if (!function.name.starts_with('_')) names.emplace_back(function.name);
  }
  fail(offset, unknown_name("function", name, names).what());
}

size_t StepWriter::call(size_t offset, std::string_view name, const std::vector<size_t>& operands,
                        const std::vector<Keyword>& keywords) {
  if (const Function* function = find_function(name))
    return expand(offset, function->body, bind(offset, *function, operands, keywords));
  if (!keywords.empty())
    fail(keywords.front().offset, fmt::format("{} takes its operands by position", name));
  const std::optional<Primitive> primitive = find_primitive(name);
  const Composite* composite = primitive ? nullptr : find_composite(name);
  const size_t wanted = primitive ? info_of(*primitive).operands + info_of(*primitive).parameters
                                  : composite->operands;
  if (operands.size() != wanted) {
    fail(offset, fmt::format("{} takes {}, not {}", name,
                             counted(static_cast<int64_t>(wanted), "operand"), operands.size()));
  }
  if (primitive) return apply(offset, *primitive, operands);
  Variables parameters;
  for (size_t i = 0; i < wanted; ++i) parameters[{static_cast<char>('a' + i)}] = operands[i];
  return expand(offset, composite->body, parameters);
}

size_t StepWriter::expand(size_t offset, std::string_view body, size_t a) {
  return expand(offset, body, Variables{{"a", a}});
}

size_t StepWriter::expand(size_t offset, std::string_view body, const Variables& variables) {
  TokenReader tokens(body);
  StepWriter writer(steps_, limit_, call_offset_.value_or(offset));
  return parse_expression(tokens, writer, {}, variables);
}

Variables StepWriter::bind(size_t offset, const Function& function,
                           const std::vector<size_t>& operands,
                           const std::vector<Keyword>& keywords) {
  const auto misfit = [&](size_t at, const std::string& cause) {
    fail(at, fmt::format("{}; the function is {}({})", cause, function.name, function.parameters));
  };
  Variables bound;
  auto next = operands.begin();
  std::vector<std::vector<std::string>> open;
  for (const std::string& parameter : split_list(function.parameters)) {
    std::vector<std::string> parts = split(parameter, "=");
    const bool takes_many = std::erase(parts[0], '*') > 0 && operands.end() - next > 1;
    if (next == operands.end()) {
      open.push_back(std::move(parts));
    } else {
      bound[parts[0]] = takes_many ? tuple(offset, {next, operands.end()}) : *next;
      next = takes_many ? operands.end() : next + 1;
    }
  }
  if (next != operands.end()) misfit(offset, "there are too many operands");
  for (const Keyword& keyword : keywords) {
    const std::string_view name = numpy_keyword(keyword.name);
    if (std::erase_if(open, [&](const auto& parts) { return parts[0] == name; }) == 0)
      misfit(keyword.offset,
             quote(name) + (bound.contains(name) ? " is given twice" : " is unknown"));
    bound.emplace(name, keyword.step);
  }
  for (const std::vector<std::string>& parts : open) {
    if (parts.size() == 1) misfit(offset, quote(parts[0]) + " is missing");
    bound[parts[0]] = expand(offset, parts[1], Variables{});
  }
  return bound;
}

size_t StepWriter::apply(size_t offset, Primitive primitive, const std::vector<size_t>& operands) {
  const Step last = steps_[operands.back()];
  const bool ends_in_a_number = last.primitive == Primitive::kConstant && last.kind > Kind::kBool;
  if (primitive == Primitive::kNegative && ends_in_a_number) {
    const bool is_integer = last.kind == Kind::kInteger;
    return add(offset,
               {.constant = is_integer ? 0 - last.constant : -last.constant, .kind = last.kind});
  }
  // Kernels multiply for a square or a cube, which has a tighter bound than a power.
  if (primitive == Primitive::kPower && ends_in_a_number && last.kind == Kind::kInteger &&
      (last.constant == 2 || last.constant == 3)) {
    const size_t square = call(offset, "multiply", {operands[0], operands[0]});
    return last.constant == 2 ? square : call(offset, "multiply", {square, operands[0]});
  }
  Step step{primitive};
  std::ranges::copy(operands, step.operands.begin());
  return add(offset, step);
}

}  // namespace opgauge
