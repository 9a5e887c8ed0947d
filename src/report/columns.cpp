#include "report/columns.h"

#include <fmt/core.h>

#include "base/text.h"

namespace opgauge {
namespace {

using CellValue = decltype(Cell::value);

template <class T>
CellValue cell_value(const T& value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<int64_t>(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return value;
  } else if constexpr (std::is_same_v<T, std::string>) {
    return value.empty() ? CellValue() : printable(value);
  } else {
    return value ? cell_value(*value) : CellValue();
  }
}

// A member of something that may be absent.
template <class Owner, class Member>
CellValue member(const std::optional<Owner>& owner, Member Owner::* field) {
  return owner ? cell_value(*owner.*field) : CellValue();
}

std::string scalars_of(const Case& test) {
  std::vector<std::string> parts;
  for (const Operand& operand : test.operands) {
    if (operand.argument->is_tensor()) continue;
    parts.push_back(operand.argument->name + "=" + format_number(operand.value) +
                    (operand.argument->has_dtype() ? ":" + name_of(operand.dtype) : ""));
  }
  return join(parts, " ");
}

std::string data_of(const Case& test) {
  std::vector<std::string> parts;
  for (const Operand* input : test.inputs()) {
    const std::string data = format_data(input->data);
    if (parts.empty() || parts.back() != data) parts.push_back(data);
  }
  return join(parts, " ");
}

// The second input, or else a scalar called `other`.
const Operand* other_of(const Case& test) {
  if (const auto inputs = test.inputs(); inputs.size() > 1) return inputs[1];
  for (const Operand& operand : test.operands) {
    if (operand.argument->name == "other") return &operand;
  }
  return nullptr;
}

void append(Record& record, const Record& more) {
  record.insert(record.end(), more.begin(), more.end());
}

Record accuracy_cells(const std::optional<Accuracy>& accuracy) {
  return {
      {"elements", member(accuracy, &Accuracy::elements)},
      {"mismatches", member(accuracy, &Accuracy::mismatches)},
      {"unjudged", member(accuracy, &Accuracy::unjudged)},
      {"max_ulp", member(accuracy, &Accuracy::max_ulp)},
      {"max_abs_err", member(accuracy, &Accuracy::max_abs_err)},
      {"max_rel_err", member(accuracy, &Accuracy::max_rel_err)},
      {"weak", member(accuracy, &Accuracy::weak)},
      // The prefix keeps a spreadsheet from reading it as a number.
      {"digest", accuracy ? CellValue(fmt::format("0x{:016x}", accuracy->digest)) : CellValue()}};
}

Record latency_cells(const Row& row) {
  const std::optional<Latency>& latency = row.latency;
  return {{"median_us", member(latency, &Latency::median_us)},
          {"min_us", member(latency, &Latency::min_us)},
          {"p95_us", member(latency, &Latency::p95_us)},
          {"noise_pct", member(latency, &Latency::noise_pct)},
          {"samples", member(latency, &Latency::samples)},
          {"cache", latency ? CellValue(kCacheNames[row.method.cache]) : CellValue()},
          {"threads", cell_value(row.threads)},
          {"prepare_us", member(latency, &Latency::prepare_us)},
          {"gbps", member(latency, &Latency::gbps)},
          {"roof_gbps", member(latency, &Latency::roof_gbps)},
          {"roof_pct", cell_value(row.roof_pct())},
          {"time_ratio", cell_value(row.time_ratio)}};
}

}  // namespace

Record record_of(const Case& test, const Method& method) {
  const Operand& first = test.first_tensor();
  const Operand* other = other_of(test);
  const bool is_tensor = other != nullptr && other->argument->is_tensor();
  return {{"case_id", test.id},
          {"op", test.op->symbol},
          {"shape", format_shape(first.shape)},
          {"dtype", name_of(first.dtype)},
          {"layout", format_layout(first.layout)},
          {"other_shape", is_tensor ? CellValue(format_shape(other->shape)) : CellValue()},
          {"other_dtype", other != nullptr ? CellValue(name_of(other->dtype)) : CellValue()},
          {"other_layout", is_tensor ? CellValue(format_layout(other->layout)) : CellValue()},
          {"out_dtype", name_of(test.output().dtype)},
          {"out_layout", format_layout(test.output().layout)},
          {"scalars", cell_value(scalars_of(test))},
          {"data", cell_value(data_of(test))},
          {"seed", cell_value(method.seed)}};
}

// Free text comes last: only it can hold a comma, so `cut -d,` is safe on the columns before it.
Record record_of(const Row& row) {
  const std::optional<Accuracy>& accuracy = row.outcome.accuracy;
  const std::optional<WorstElement> worst = accuracy ? accuracy->worst : std::nullopt;
  Record record = record_of(row.test, row.method);
  record.insert(record.begin() + 1, {{"backend", cell_value(row.backend)},
                                     {"host", cell_value(row.host)},
                                     {"device", cell_value(row.device)}});
  const bool checks = row.method.mode != Mode::kTime;
  append(record,
         {{"verdict", kVerdictNames[row.outcome.verdict]},
          {"tolerance", checks ? CellValue(kToleranceNames[row.method.tolerance]) : CellValue()}});
  append(record, accuracy_cells(accuracy));
  append(record, latency_cells(row));
  append(record, {{"worst_index", member(worst, &WorstElement::index)},
                  {"worst_inputs", member(worst, &WorstElement::inputs)},
                  {"worst_result", member(worst, &WorstElement::result)},
                  {"worst_expected", member(worst, &WorstElement::expected)},
                  {"device_name", cell_value(row.device_name)},
                  {"reason", cell_value(row.outcome.reason)},
                  {"replay", cell_value(row.replay)}});
  return record;
}

std::string text_of(const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell.value)) return *text;
  if (const auto* integer = std::get_if<int64_t>(&cell.value)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&cell.value)) return fmt::format("{:.6g}", *real);
  return {};
}

}  // namespace opgauge
