#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "base/errors.h"
#include "base/text.h"
#include "config/import/ranges.h"
#include "formats/python_literal.h"
#include "formula/program.h"
#include "ops/catalogue.h"
#include "tensor/generator.h"
#include "tensor/layout.h"

// These properties must hold for any text at all. The fuzzers and the seeded tests both try them.
// Each gives true for text that is refused with a ParseError; any other exception is a failure.
namespace opgauge::properties {

inline bool shapes_read_back(std::string_view text) {
  std::vector<Shape> shapes;
  try {
    shapes = parse_shapes(text);
  } catch (const ParseError&) {
    return true;
  }
  const auto reads_back = [](const Shape& shape) {
    return shape.size() <= kMaxRank && is_countable(shape) &&
           parse_shapes(format_shape(shape)) == std::vector<Shape>{shape};
  };
  return count_shapes(text) == std::ssize(shapes) && reads_back(shapes.at(0)) &&
         reads_back(shapes.back());
}

inline bool layout_reads_back(std::string_view text) {
  Layout layout;
  try {
    layout = parse_layout(text);
  } catch (const ParseError&) {
    return true;
  }
  return parse_layout(format_layout(layout)) == layout;
}

// Its text can stand in a case id, and gives the same bits.
inline bool survives_an_id(const DataSpec& data, DType dtype) {
  const std::string text = format_data(data);
  const DataSpec again = parse_data(text).at(0);
  if (text.find_first_of(",/= ") != std::string::npos || format_data(again) != text) return false;
  if (misfit(data, dtype)) return true;
  constexpr std::array<int64_t, 4> kKeys = {0, 1, 50, 5000};
  std::array<std::array<std::byte, kKeys.size() * 16>, 2> bytes{};
  Generator(dtype, data, 1, 0).fill(kKeys, bytes[0].data());
  Generator(dtype, again, 1, 0).fill(kKeys, bytes[1].data());
  return bytes[0] == bytes[1];
}

inline bool data_reads_back(std::string_view text) {
  DataSpec data;
  try {
    data = parse_data(text).at(0);
  } catch (const ParseError&) {
    return true;
  }
  return std::ranges::all_of(all_dtypes(), [&](DType d) { return survives_an_id(data, d); });
}

inline bool tolerance_reads_back(std::string_view text) {
  Tolerance tolerance;
  try {
    tolerance = parse_tolerance(text);
  } catch (const ParseError&) {
    return true;
  }
  return parse_tolerance(format_tolerance(tolerance)) == tolerance;
}

// This writes as Python's repr() would, but with every text in quotes.
inline std::string write_literal(const Node& node) {
  if (node.is_null()) return "None";
  std::string text(1, node.is_text() ? '\'' : node.is_map() ? '{' : '[');
  text += replace_all(replace_all(node.text, "\\", "\\\\"), "'", "\\'");
  for (size_t i = 0; i < node.items.size(); ++i) {
    text += write_literal(node.items[i]) + (node.is_map() && i % 2 == 0 ? ":" : ",");
  }
  return text + (node.is_text() ? '\'' : node.is_map() ? '}' : ']');
}

inline bool literal_reads_back(std::string_view text) {
  std::string written;
  try {
    written = write_literal(parse_python_literal(text));
  } catch (const ParseError&) {
    return true;
  }
  return write_literal(parse_python_literal(written)) == written;
}

// Whatever a TTK or ATK file gives as a range, every type can hold what it becomes.
inline bool range_fits_every_type(std::string_view text) {
  return std::ranges::all_of(all_dtypes(), [&](DType dtype) {
    return std::ranges::all_of(std::array{false, true}, [&](bool is_atk) {
      const Catalogue no_operators;
      Importer importer(no_operators, 1);
      DataSpec data;
      try {
        const Node range = parse_python_literal(text);
        data = is_atk ? atk_data(range, dtype, importer) : ttk_data(range, dtype, 100, importer);
      } catch (const ParseError&) {
        return true;
      }
      return !misfit(data, dtype) && survives_an_id(data, dtype);
    });
  });
}

// Each step reads only earlier steps, and points into the text.
inline bool is_in_order(const std::vector<Step>& steps, size_t text_size) {
  for (size_t i = 0; i < steps.size(); ++i) {
    const auto is_later = [&](size_t input) { return input >= i; };
    if (steps[i].offset > text_size || std::ranges::any_of(steps[i].inputs(), is_later))
      return false;
  }
  return !steps.empty();
}

// The formula may use the tensors x and y, the number n, the optional b and the string s.
inline bool formula_gives_a_program(std::string_view text) {
  const FormulaNames names{{"x", "y", "n", "b"}, {"s"}, {"b"}, {"out"}};
  const auto facts_of = [](const std::string& name) -> ArgumentFacts {
    return {name == "b", name == "n" ? std::optional(Fixed::of(2)) : std::nullopt, "tanh", {4, 6}};
  };
  const auto holds_for = [&](Kind kind) {
    try {
      const Formula formula = parse_formula(std::string(text), names);
      if (formula.steps.size() > kMaxFormulaSteps || !is_in_order(formula.steps, text.size()))
        return false;
      Program program(formula, "out", facts_of, !formula.is_elementwise());
      program.assign_kinds([&](const std::string&) { return kind; });
      program.cast_result(Kind::kBool);
      return is_in_order(program.steps(), text.size()) && program.result().kind == Kind::kBool;
    } catch (const FormulaError& error) {
      return error.offset <= text.size();
    }
  };
  return std::ranges::all_of(
      std::array{Kind::kBool, Kind::kInteger, Kind::kFloating, Kind::kComplex}, holds_for);
}

// The text follows `operators:`. A mistake in it is an InputError, since it has a place.
inline bool definitions_can_be_found(std::string_view text) {
  Catalogue catalogue;
  std::vector<const Op*> declared;
  try {
    declared = catalogue.load("operators: " + std::string(text), "ops.yaml");
  } catch (const InputError&) {
    return true;
  }
  return std::ranges::all_of(declared, [&](const Op* op) {
    return catalogue.find(op->name) == op && catalogue.find(op->symbol) == op &&
           op->arguments.at(op->first_tensor).is_tensor() &&
           !op->arguments[op->first_tensor].dtypes.empty();
  });
}

}  // namespace opgauge::properties
