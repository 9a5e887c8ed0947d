// This file reads the formulas of a definition, and checks them against its arguments.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "ops/definition.h"
#include "ops/other_values.h"
#include "ops/promotion.h"
#include "ops/shapes.h"

namespace opgauge {
namespace {

// Every operand of this case has its usual dtype and its default value.
Case usual_case(const Op& op, DType dtype) {
  Case test_case{&op};
  for (const Argument& argument : op.arguments) {
    const Literal value = with_first_dtype(argument, argument.default_value, dtype);
    test_case.operands.push_back({&argument, usual_dtype(argument, dtype, value.number)});
    test_case.set_value(test_case.operands.size() - 1, value);
  }
  fit_scalar_lists(test_case, [](size_t /*argument*/) { return true; });
  return test_case;
}

// This runs `work`, and gives any FormulaError its place in the file.
template <class Work>
auto in_formula(const DefinitionFile& file, const MapEntry& entry, Work work) {
  try {
    return work();
  } catch (const FormulaError& error) {
    throw InputError(file.place_of(*entry.value, DefinitionFile::text_of(entry), error.offset),
                     error.what());
  }
}

void check_types(const Formula& formula, const Case& test_case) {
  for (const Operand* output : test_case.outputs()) {
    Program program = program_of(test_case, formula, *output);
    if (const auto common = common_dtype(test_case, program))
      assign_kinds(program, test_case, *common);
  }
}

// The formula must suit each dtype, and each optional argument must be able to be left out.
void check_types(const Op& op, const Formula& formula, const DTypes& dtypes) {
  for (size_t i = 0; i < dtypes.size(); ++i) {
    if (i == 0 || kind_of(dtypes[i]) != kind_of(dtypes[i - 1]))
      check_types(formula, usual_case(op, dtypes[i]));
  }
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    if (!op.arguments[i].is_optional || op.arguments[i].role == Role::kOutput) continue;
    Case without = usual_case(op, dtypes.front());
    without.operands[i].argument = &no_argument();
    check_types(formula, without);
  }
}

void check_text(const Op& op, const Step& test) {
  const Argument& argument = op.arguments[op.find(test.argument).value()];
  std::string text;
  try {
    text = parse_literal(argument, escape_string(test.text)).text;
  } catch (const ParseError& error) {
    throw FormulaError(test.offset, error.what());
  }
  if (unescape_string(text) != test.text)
    throw FormulaError(test.offset, "write this as " + quote(text));
  std::vector<Literal> tried = other_values(op, argument);
  tried.push_back(argument.default_value);
  if (std::ranges::count(tried, text, &Literal::text) < std::ssize(tried)) return;
  throw FormulaError(test.offset,
                     fmt::format("no value of {0} takes the other branch; give one, as in "
                                 "'values: {{{0}: [OTHER]}}'",
                                 argument.name));
}

// The battery must be able to take each branch, in one dtype at least.
void check_branches(const Op& op) {
  const Formula& formula = op.formulas.front();
  for (const Step& step : formula.steps) {
    if (step.primitive == Primitive::kIsText) check_text(op, step);
  }
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    if (op.arguments[i].has_dtype() || op.arguments[i].is_array()) continue;
    for (const Literal& value : other_values(op, op.arguments[i])) {
      Case changed = usual_case(op, op.arguments[op.first_tensor].dtypes.front());
      changed.set_value(i, value);
      check_types(formula, changed);
    }
  }
}

// An output with no list of its own takes what the rule gives, such as bool for a comparison.
void add_natural_dtypes(Op& op) {
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    Argument& output = op.arguments[i];
    if (output.role != Role::kOutput || output.has_own_dtypes || i == op.first_tensor) continue;
    const bool is_free = op.promotes || op.result == ResultRule::kArgument;
    if (output.member > 0) {
      output.dtypes = op.arguments[i - 1].dtypes;
      continue;
    }
    DTypes natural = is_free ? output.dtypes : DTypes{};
    for (const DType dtype : op.arguments[op.first_tensor].dtypes) {
      Case test_case = usual_case(op, dtype);
      // An optional output may be left out by default.
      test_case.operands[i].argument = &output;
      natural.push_back(natural_dtype(test_case, test_case.operands[i]));
    }
    output.dtypes = all_dtypes();
    std::erase_if(output.dtypes, [&](DType dtype) { return !contains(natural, dtype); });
  }
}

}  // namespace

FormulaNames names_in(const Op& op) {
  FormulaNames names;
  for (const Argument& argument : op.arguments) {
    if (argument.member > 0) continue;
    if (argument.role == Role::kString || argument.role == Role::kDtype) {
      names.strings.push_back(argument.name);
    } else if (argument.is_read() || !argument.is_tensor()) {
      names.numbers.push_back(argument.name);
    }
    if (argument.is_optional) names.optional.push_back(argument.name);
    if (argument.is_written()) names.outputs.push_back(argument.name);
  }
  return names;
}

Formula read_formula(const DefinitionFile& file, const MapEntry& entry, Op& op,
                     const KnownDeviation* deviation) {
  require_decoded(*entry.value, file.source());
  const std::string text = file.parse(entry, [](const std::string& whole) { return whole; });
  return in_formula(file, entry, [&] {
    Formula formula =
        parse_formula(text, names_in(op), op.formulas.empty() ? nullptr : op.formulas.data(),
                      deviation != nullptr ? Sequel::kError : Sequel::kAlternative);
    op.is_elementwise &= formula.is_elementwise();
    if (file.is_proven()) return formula;
    const bool is_limited = deviation != nullptr && !deviation->dtypes.empty();
    check_types(op, formula, is_limited ? deviation->dtypes : op.arguments[op.first_tensor].dtypes);
    return formula;
  });
}

bool needs_elementwise(const Op& op) {
  return op.family != Family::kNone || std::ranges::any_of(op.arguments, [](const Argument& a) {
           return !a.aligned_at.empty() || a.role == Role::kCount;
         });
}

void read_formulas(const DefinitionFile& file, KeyReader& keys, Op& op) {
  keys.take("formula", [&](const MapEntry& entry) {
    op.formulas.clear();
    op.goldens.clear();
    op.formulas = {read_formula(file, entry, op)};
    if (!file.is_proven()) in_formula(file, entry, [&] { check_branches(op); });
  });
  keys.take("also", [&](const MapEntry& list) {
    if (op.formulas.empty()) throw ParseError("'also' needs a 'formula'");
    for (const MapEntry& item : file.items(list))
      op.formulas.push_back(read_formula(file, item, op));
  });
  if (!op.is_elementwise && needs_elementwise(op))
    throw ParseError("only an elementwise operator can have 'family', 'align' or a count");
  add_natural_dtypes(op);
}

}  // namespace opgauge
