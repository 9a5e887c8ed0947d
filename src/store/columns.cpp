// This file says what each column of results.csv holds.
#include <fmt/format.h>

#include <functional>

#include "base/text.h"
#include "model/row.h"
#include "store/record.h"

namespace opgauge {
namespace {

using enum Column::Type;

std::string text(const std::string& value) { return value; }
std::string text(double value) { return fmt::format("{:.6g}", value); }
std::string text(std::integral auto value) { return std::to_string(value); }

template <class T>
std::string text(const std::optional<T>& value) {
  return value ? text(*value) : "";
}

template <class List>
std::string spaced(const List& values) {
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const auto& value : values) texts.push_back(text(value));
  return join(texts, " ");
}

template <auto Field>
std::string of_row(const Row& row) {
  return text(row.*Field);
}

template <auto Field>
std::string of_accuracy(const Row& row) {
  return row.result.accuracy ? text(*row.result.accuracy.*Field) : "";
}

template <auto Field>
std::string of_worst(const Row& row) {
  const std::optional<Accuracy>& accuracy = row.result.accuracy;
  return accuracy && accuracy->worst ? std::invoke(Field, *accuracy->worst) : "";
}

template <auto Field>
std::string of_latency(const Row& row) {
  return row.latency ? text(*row.latency.*Field) : "";
}

const Operand* first(const Case& test_case) { return &test_case.first_tensor(); }
const Operand* output(const Case& test_case) { return &test_case.first_output(); }

const Operand* other_tensor_or_scalar(const Case& test_case) {
  const std::optional<size_t> index = test_case.op->other_operand;
  return index && !test_case.operands[*index].is_none() ? &test_case.operands[*index] : nullptr;
}

const Operand* other_tensor(const Case& test_case) {
  const Operand* other = other_tensor_or_scalar(test_case);
  return other != nullptr && other->argument->is_tensor() ? other : nullptr;
}

template <auto Pick, auto Field, auto Format>
std::string of_operand(const Row& row) {
  const Operand* operand = row.test_case.op != nullptr ? Pick(row.test_case) : nullptr;
  return operand != nullptr ? Format(operand->*Field) : "";
}
template <auto Pick>
constexpr auto kShapeOf = of_operand<Pick, &Operand::shape, format_shape>;
template <auto Pick>
constexpr auto kDtypeOf = of_operand<Pick, &Operand::dtype, name_of>;
template <auto Pick>
std::string layout_of(const Row& row) {
  const Operand* operand = row.test_case.op != nullptr ? Pick(row.test_case) : nullptr;
  return operand != nullptr ? format_layout(effective_layout(operand->shape, operand->layout)) : "";
}

std::string scalars(const Row& row) {
  std::vector<std::string> parts;
  for (const Operand& operand : row.test_case.operands) {
    const Argument& argument = row.test_case.op->arguments[row.test_case.index_of(operand)];
    if (operand.argument->is_tensor() || argument.member > 0) continue;
    parts.push_back(argument.name + "=" + format_literal(argument, operand.literal()) +
                    (operand.argument->has_dtype() ? ":" + name_of(operand.dtype) : ""));
  }
  return spaced(parts);
}

std::string data(const Row& row) {
  std::vector<std::string> parts;
  for (const Operand* input : row.test_case.inputs()) {
    const std::string part = format_data(input->data);
    if (parts.empty() || parts.back() != part) parts.push_back(part);
  }
  return spaced(parts);
}

std::string tolerance(const Row& row) {
  const bool judges = row.test_case.op != nullptr && row.settings.mode != Mode::kTime &&
                      row.test_case.invalid_call.empty();
  return judges ? format_tolerance(row.settings.tolerances.front()) : "";
}

std::string other_verdicts(const Row& row) {
  std::vector<std::string> parts;
  for (const Verdict verdict : row.result.other_verdicts) {
    const Tolerance& under = row.settings.tolerances.at(parts.size() + 1);
    parts.push_back(format_tolerance(under) + "=" + kVerdictNames[verdict]);
  }
  return spaced(parts);
}

std::string ulp_histogram(const Row& row) {
  const std::optional<Accuracy>& accuracy = row.result.accuracy;
  return accuracy && accuracy->ulp_histogram ? spaced(*accuracy->ulp_histogram) : "";
}

// The prefix keeps a spreadsheet from reading it as a number.
// Bits that may differ at each launch are not worth comparing.
std::string digest(const Row& row) {
  return row.result.accuracy && row.test_case.op->is_deterministic
             ? fmt::format("0x{:016x}", row.result.accuracy->digest)
             : "";
}

std::string bound_pct(const Row& row) {
  const std::optional<Accuracy>& accuracy = row.result.accuracy;
  return accuracy && accuracy->bound_share ? text(100 * *accuracy->bound_share) : "";
}

std::string roof_pct(const Row& row) {
  if (!row.latency || !row.latency->gbps || !row.latency->roof_gbps) return "";
  return text(100 * *row.latency->gbps / *row.latency->roof_gbps);
}

}  // namespace

// Free text comes last: only it can hold a comma, so `cut -d,` is safe on the columns before it.
// A new column goes just before the free text, so that those keep their numbers.
const std::vector<Column>& columns() {
  // clang-format off
  static const std::vector<Column> all = {
      {"case_id", kText, true, [](const Row& row) { return row.test_case.id; }},
      {"backend", kText, false, of_row<&Row::backend>},
      {"host", kText, false, of_row<&Row::host>},
      {"device", kNumber, false, of_row<&Row::device>},
      {"op", kText, true, [](const Row& row) { return row.test_case.op != nullptr ? row.test_case.op->symbol : ""; }},
      {"shape", kText, true, kShapeOf<first>},
      {"dtype", kText, true, kDtypeOf<first>},
      {"layout", kText, true, layout_of<first>},
      {"other_shape", kText, true, kShapeOf<other_tensor>},
      {"other_dtype", kText, true, kDtypeOf<other_tensor_or_scalar>},
      {"other_layout", kText, true, layout_of<other_tensor>},
      {"out_dtype", kText, true, kDtypeOf<output>},
      {"out_layout", kText, true, layout_of<output>},
      {"scalars", kText, true, scalars},
      {"data", kText, true, data},
      {"seed", kNumber, true, [](const Row& row) { return text(row.settings.seed); }},

      {"verdict", kText, false, [](const Row& row) { return kVerdictNames[row.result.verdict]; }},
      {"tolerance", kText, false, tolerance},
      {"other_verdicts", kText, false, other_verdicts},
      {"weak", kNumber, false, of_accuracy<&Accuracy::weak>},

      {"elements", kNumber, false, of_accuracy<&Accuracy::elements>},
      {"mismatches", kNumber, false, of_accuracy<&Accuracy::mismatches>},
      {"unjudged", kNumber, false, of_accuracy<&Accuracy::unjudged>},
      {"max_ulp", kNumber, false, of_accuracy<&Accuracy::max_ulp>},
      {"max_abs_err", kNumber, false, of_accuracy<&Accuracy::max_abs_err>},
      {"max_rel_err", kNumber, false, of_accuracy<&Accuracy::max_rel_err>},
      {"mere", kNumber, false, of_accuracy<&Accuracy::mere>},
      {"mare", kNumber, false, of_accuracy<&Accuracy::mare>},
      {"ulp_histogram", kText, false, ulp_histogram},
      {"digest", kText, false, digest},

      {"median_us", kNumber, false, of_latency<&Latency::median_us>},
      {"min_us", kNumber, false, of_latency<&Latency::min_us>},
      {"p95_us", kNumber, false, of_latency<&Latency::p95_us>},
      {"mean_us", kNumber, false, of_latency<&Latency::mean_us>},
      {"noise_pct", kNumber, false, of_latency<&Latency::noise_pct>},
      {"samples", kNumber, false, of_latency<&Latency::samples>},
      {"rounds_us", kText, false, [](const Row& row) { return row.latency ? spaced(row.latency->rounds.kernel_us) : ""; }},
      {"cache", kText, false, [](const Row& row) { return row.latency ? kCacheNames[row.settings.cache] : ""; }},
      {"threads", kNumber, false, of_row<&Row::threads>},
      {"prepare_us", kNumber, false, of_latency<&Latency::prepare_us>},
      {"prepare_rounds_us", kText, false, [](const Row& row) { return row.latency ? spaced(row.latency->rounds.prepare_us) : ""; }},
      {"gbps", kNumber, false, of_latency<&Latency::gbps>},
      {"roof_gbps", kNumber, false, of_latency<&Latency::roof_gbps>},
      {"roof_pct", kNumber, false, roof_pct},
      {"time_ratio", kNumber, false, of_row<&Row::time_ratio>},

      {"grade", kText, false, [](const Row& row) { return row.result.grade; }},
      {"worst_index", kText, false, of_worst<&WorstElement::index>},
      {"worst_inputs", kText, false, of_worst<&WorstElement::inputs_text>},
      {"worst_result", kText, false, of_worst<&WorstElement::result>},
      {"worst_expected", kText, false, of_worst<&WorstElement::expected>},
      {"shrunk_case", kText, false, of_row<&Row::shrunk_case>},
      {"tflops", kNumber, false, of_latency<&Latency::tflops>},
      {"bound_pct", kNumber, false, bound_pct},

      {"device_name", kText, false, of_row<&Row::device_name>},
      {"case_name", kText, true, [](const Row& row) { return row.origin ? row.origin->name : ""; }},
      {"source", kText, true, [](const Row& row) { return row.origin ? row.origin->place.text() : ""; }},
      {"dump", kText, false, [](const Row& row) { return row.result.dump_folder; }},
      {"excuse", kText, false, [](const Row& /*row*/) { return std::string(); }},
      {"reason", kText, true, [](const Row& row) { return row.result.reason; }},
      {"replay", kText, false, of_row<&Row::replay>}};
  // clang-format on
  return all;
}

}  // namespace opgauge
