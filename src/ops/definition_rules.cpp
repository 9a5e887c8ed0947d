// This file reads the keys whose values are expressions of shapes.
#include <algorithm>
#include <cctype>
#include <utility>

#include "base/text.h"
#include "formula/tokens.h"
#include "ops/definition.h"

namespace opgauge {
namespace {

// A YAML list is also a list of the formula language.
std::string expression_of(const DefinitionFile& file, const MapEntry& entry) {
  require_decoded(*entry.value, file.source());
  return entry.value->is_list() ? flow_text(*entry.value, file.source())
                                : DefinitionFile::text_of(entry);
}

Formula read_rule(const DefinitionFile& file, const MapEntry& entry, const Op& op) {
  FormulaNames names = names_in(op);
  names.outputs = {"the value"};
  return file.at(*entry.value, [&] { return parse_formula(expression_of(file, entry), names); });
}

// A name with a capital letter is a dimension, unless it is an argument.
void add_dimensions(const std::string& expression, Op& op) {
  std::string_view before;
  for (const Token& token : tokenize(expression)) {
    const std::string name(token.text);
    if (std::exchange(before, token.text) == "." || token.type != Token::Type::kName ||
        std::isupper(static_cast<unsigned char>(name.front())) == 0 || op.find(name) ||
        name == "None" || name == "True" || name == "False") {
      continue;
    }
    for (const Argument& other : op.arguments) {
      if (is_same_name(other.name, name) && (!other.is_tensor() || other.is_optional))
        throw ParseError("a sweep could not tell " + quote(name) + " from " + quote(other.name));
    }
    op.arguments.push_back({name, Role::kDimension});
  }
}

// A case id has only shapes, so each dimension must be one of their sizes.
bool stands_alone(const Op& op, const Argument& dimension) {
  return std::ranges::any_of(op.shapes, [&](const Rule& rule) {
    const std::vector<Step>& steps = rule.formula.steps;
    return std::ranges::any_of(steps, [&](const Step& step) {
      return step.primitive == Primitive::kAppend &&
             steps[step.operands[1]].argument == dimension.name;
    });
  });
}

}  // namespace

void read_rules(const DefinitionFile& file, KeyReader& keys, Op& op) {
  const auto read_map = [&](const MapEntry& map, std::vector<Rule>& rules, const char* misfit,
                            auto fits) {
    for (const MapEntry& entry : file.entries(*map.value)) {
      if (!fits(argument_named(op, entry.key, entry.place)))
        throw InputError(entry.place, quote(entry.key) + misfit);
      std::erase_if(rules, [&](const Rule& rule) { return rule.argument == entry.key; });
      rules.push_back({entry.key, read_rule(file, entry, op)});
    }
    op.is_elementwise = false;
  };
  keys.take("shapes", [&](const MapEntry& map) {
    for (const MapEntry& entry : file.entries(*map.value))
      file.at(*entry.value, [&] { add_dimensions(expression_of(file, entry), op); });
    const bool has_formula = keys.find("formula") != nullptr || !op.formulas.empty();
    read_map(map, op.shapes, " takes no shape: only an input does, and an output without a formula",
             [&](const Argument& a) {
               return a.is_tensor() && (!has_formula || a.role != Role::kOutput);
             });
    for (const Argument& argument : op.arguments) {
      if (argument.role == Role::kDimension && !stands_alone(op, argument))
        throw ParseError(quote(argument.name) + " must be a whole item of one shape, as in [M, K]");
    }
  });
  keys.take("any_shape", [&](const MapEntry& list) {
    for (const MapEntry& item : file.items(list))
      argument_named(op, DefinitionFile::text_of(item), item.place).takes_any_shape = true;
  });
  keys.take("defaults", [&](const MapEntry& map) {
    read_map(map, op.defaults, " is not an integer or an array", [](const Argument& a) {
      return (a.is_array() && !a.holds_reals()) ||
             (a.role == Role::kValue && is_integral(a.c_type));
    });
  });
  keys.take("written_if", [&](const MapEntry& map) {
    read_map(map, op.written_if, " is not a single output",
             [](const Argument& a) { return a.role == Role::kOutput && a.list.empty(); });
  });
  keys.take("flops", [&](const MapEntry& entry) { op.flops = read_rule(file, entry, op); });
  if (std::ranges::any_of(op.arguments, &Argument::starts_a_list)) op.is_elementwise = false;
}

}  // namespace opgauge
