// This file reads a TTK file's columns, and what both modes share.
#include "config/import/readers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/names.h"
#include "base/text.h"
#include "config/import/row_case.h"
#include "formats/encoding.h"

namespace opgauge {
namespace {

constexpr std::string_view kReadColumns =
    "testcase_name is_enabled soc_series attributes attributes1 attributes2 attributes3 "
    "attributes4 attributes5 attributes6 attributes7 attributes8 attributes9 input_data_ranges "
    "precision_tolerances absolute_precision op_name input_shapes input_dtypes input_formats "
    "output_shapes output_dtypes output_formats output_ori_formats output_inplace_indexes "
    "manual_input_binaries stc_inputs stc_outputs stc_input_dtypes stc_input_formats api_name "
    "tensor_view_shapes tensor_dtypes tensor_formats tensor_view_strides tensor_view_offsets "
    "tensor_storage_shapes output_tensor_indexes scalar_dtypes scalar_data_ranges "
    "manual_tensor_binaries";

// These columns are known to have no bearing on the call.
constexpr std::string_view kIdleColumns =
    "priority network_name remark dump_file_prefix manual_golden_binaries input_ori_shapes "
    "output_ori_shapes input_ori_formats output_shape_unknown_indexes batch_seed batch_axis "
    "batch_slice_info device_ids my_rank tensor_list_distribution";

const std::string* find_name(const std::vector<std::string>& names, std::string_view heading) {
  const auto found = std::ranges::find_if(
      names, [&](const std::string& name) { return is_same_name(name, heading); });
  return found == names.end() ? nullptr : &*found;
}

const std::string* column_named(std::string_view heading) {
  static const std::vector<std::string> names = split(kReadColumns, " ");
  return find_name(names, heading);
}

TtkRow::Columns read_columns(const CsvRow& header, const Place& place, Importer& importer) {
  const std::vector<std::string> idle = split(kIdleColumns, " ");
  TtkRow::Columns columns;
  std::vector<std::string> unknown;
  for (size_t i = 0; i < header.cells.size(); ++i) {
    const std::string& heading = header.cells[i];
    if (column_named(ascii_part(heading)) != nullptr) require_decoded(heading, place);
    if (const std::string* name = column_named(heading)) {
      if (columns.emplace(*name, i).second) continue;
      throw InputError(place, fmt::format("the column {} is given twice", quote(*name)));
    }
    if (!heading.empty() && find_name(idle, heading) == nullptr && !heading.starts_with("dyn_")) {
      unknown.push_back(quote(heading));
    }
  }
  if (!columns.contains("op_name") && !columns.contains("api_name")) {
    throw InputError(place, "a TTK file needs the column 'op_name' or 'api_name'");
  }
  if (!unknown.empty()) {
    importer.warn(place, fmt::format("unknown columns are ignored: {}", join(unknown, ", ")));
  }
  return columns;
}

bool is_enabled(const TtkRow& row) {
  const std::string text = lower(row.text("is_enabled"));
  if (text.empty() || text == "yes" || text == "no") return text != "no";
  return parse_under("is_enabled", [&] { return parse_integer(text, 0, 1); }) == 1;
}

double read_share(const Node& node, double fallback) {
  if (node.is_null()) return fallback;
  const Number value = parse_number(node.as_text());
  if (std::isfinite(value) && value >= 0) return static_cast<double>(value);
  throw ParseError(fmt::format("{} must be finite and not negative", quote(node.text)));
}

// A case has one tolerance, so the first output's entry holds for all the outputs.
Node first_entry(const std::vector<Node>& entries, size_t outputs, std::string_view column,
                 Importer& importer) {
  const auto differs = [&](const Node& entry) {
    return entry.text != entries.front().text ||
           !std::ranges::equal(entry.items, entries.front().items, {}, &Node::text, &Node::text);
  };
  if (std::ranges::any_of(entries, differs))
    importer.warn(fmt::format("{}: the first entry is used for every output", column));
  return spread(entries, outputs, column).front();
}

// With one output, a comma outside brackets can only be a spreadsheet's decimal mark.
double read_atol(const TtkRow& row, size_t outputs, double fallback, Importer& importer) {
  constexpr std::string_view kColumn = "absolute_precision";
  const std::string text(row.text(kColumn));
  const bool is_bare = outputs == 1 && !text.empty() && !text.ends_with(',') &&
                       text.find_first_not_of("0123456789,eE+-") == std::string::npos;
  const Node atol = is_bare ? Node{.kind = Node::Kind::kText, .text = replace_all(text, ",", ".")}
                            : first_entry(row.values(kColumn), outputs, kColumn, importer);
  return parse_under(kColumn, [&] { return read_share(atol, fallback); });
}

// A row with only TTK's defaults has no tolerance, since TTK itself no longer judges by those.
std::optional<Tolerance> read_tolerance(const TtkRow& row, const Case& test_case,
                                        Importer& importer) {
  constexpr std::string_view kColumn = "precision_tolerances";
  constexpr double kDefaultAtol = 1e-8;
  // A kernel may have more outputs than the entry point, and a case may leave some out.
  const auto writable = std::ranges::count_if(test_case.op->arguments, &Argument::is_writable);
  const size_t outputs =
      std::max({static_cast<size_t>(writable), row.tuples("output_shapes").size(),
                row.values("output_dtypes").size()});
  const double atol = read_atol(row, outputs, kDefaultAtol, importer);
  std::vector<Node> pair = first_entry(row.tuples(kColumn), outputs, kColumn, importer).as_list();
  if (std::ranges::all_of(pair, &Node::is_null) && atol == kDefaultAtol) return std::nullopt;
  return parse_under(kColumn, [&]() -> std::optional<Tolerance> {
    if (pair.size() > 2) throw ParseError("an entry is (rtol, ptol)");
    pair.resize(2);
    const double usual = size_of(test_case.first_output().dtype) == 2 ? 1e-3 : 1e-4;
    const Tolerance tolerance{Tolerance::Profile::kCustom, kGoldenRounding,
                              read_share(pair[0], usual), atol, read_share(pair[1], usual)};
    if (tolerance.ptol < 1) return tolerance;
    if (is_always_exact(test_case)) return std::nullopt;
    throw ParseError("the second number is the share that may mismatch, and must be below 1");
  });
}

// Where a spreadsheet writes 0,5 for 0.5, the range (0,5, 1,5) may have two numbers or four.
void reject_decimal_commas(const TtkRow& row) {
  for (const char* column : {"input_data_ranges", "scalar_data_ranges"}) {
    const std::string_view text = row.text(column);
    bool has_tight = false;
    bool has_spaced = false;
    for (size_t i = 1; i + 1 < text.size(); ++i) {
      if (text[i] == '(' || text[i] == '[' || text[i] == ')' || text[i] == ']')
        has_tight = has_spaced = false;
      if (text[i] != ',' || !is_digit(text[i - 1])) continue;
      has_tight |= is_digit(text[i + 1]);
      has_spaced |= text[i + 1] == ' ';
      if (!has_tight || !has_spaced) continue;
      throw ParseError(
          fmt::format("{}: {} may hold decimal commas; write points", column, quote(text)));
    }
  }
}

void read_row(const TtkRow& row, bool is_aclnn, ImportedRow& result, Importer& importer) {
  if (!is_enabled(row)) throw ParseError("disabled: is_enabled is false");
  const Case test_case = is_aclnn ? read_aclnn_row(row, importer) : read_kernel_row(row, importer);
  if (!std::ranges::all_of(row.values("manual_tensor_binaries"), &Node::is_blank) ||
      (is_aclnn && !std::ranges::all_of(row.values("manual_input_binaries"), &Node::is_blank)))
    throw ParseError("only kernel mode reads inputs from files, under manual_input_binaries");
  for (const Node& series : row.values("soc_series")) {
    result.origin.soc_series.push_back(parse_under("soc_series", [&] { return series.as_text(); }));
  }
  result.tolerance = read_tolerance(row, test_case, importer);
  if (!is_aclnn) result.plugin_level = PythonFunction::Style::kKernel;
  result.case_id = test_case.id;
}

// A case has tuples for its shapes and its types.
bool has_tuples(const std::vector<std::string>& cells) {
  return std::ranges::count_if(cells, [](const auto& cell) { return unwrap(cell).has_value(); }) >
         1;
}

// This names the cases as TTK does.
class CaseNames {
 public:
  std::string next(const TtkRow& row, std::string_view op) {
    ++rows_;
    std::string name(row.text("testcase_name"));
    if (name.empty()) return fmt::format("auto_testcase_name_{}", rows_);
    const int repeats = repeats_[name]++;
    return repeats == 0 ? name : fmt::format("{}_{}_dup{}", name, op, repeats);
  }

 private:
  int64_t rows_ = 0;
  std::unordered_map<std::string, int> repeats_;
};

}  // namespace

std::optional<CsvHeader> find_ttk_header(const std::string& text) {
  std::optional<CsvHeader> header =
      find_csv_header(text, [](const std::vector<std::string>& cells) {
        return std::ranges::count_if(cells, [](const std::string& cell) {
                 return column_named(cell) != nullptr;
               }) >= 2;
      });
  if (!header) return header;
  // TTK reads with Python's csv module, which has no comments.
  header->is_comment = [](std::string_view) { return false; };
  header->allows_stray_quotes = true;
  return header;
}

void read_ttk(const std::string& text, const CsvHeader& header, const std::string& source,
              Importer& importer) {
  TtkRow::Columns columns;
  CaseNames names;
  reject_rows_above(header, text, source, has_tuples);
  for_each_table_row(text, header, source, [&](const CsvRow& headings, const CsvRow& cells) {
    if (columns.empty()) columns = read_columns(headings, {source, headings.line}, importer);
    const TtkRow row(columns, cells);
    const bool is_aclnn = columns.contains("api_name");
    const Place place{source, cells.line};
    for (const auto& column : columns) require_decoded(row.text(column.first), place);
    if (cells.cells.size() > headings.cells.size()) {
      importer.warn(place, "cells past the last column are ignored; a comma may lack quotes");
    }
    importer.add({place, names.next(row, row.text(is_aclnn ? "api_name" : "op_name"))},
                 [&](ImportedRow& result) {
                   if (header.delimiter == ';') reject_decimal_commas(row);
                   read_row(row, is_aclnn, result, importer);
                 });
  });
}

}  // namespace opgauge
