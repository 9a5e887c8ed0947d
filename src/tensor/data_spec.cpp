#include "tensor/data_spec.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/names.h"
#include "base/text.h"

namespace opgauge {
namespace {

using Form = DataSpec::Form;
constexpr EnumNames<Form, 11> kForms{"data",
                                     {"uniform", "normal", "ties", "constant", "bits", "special",
                                      "truncated", "decades", "encodings", "values", "file"}};

struct Syntax {
  size_t arguments;
  std::string_view separator;
  Number first;
  Number second;
};
constexpr std::array<Syntax, 9> kSyntax = {{{2, "..", -5, 5},
                                            {2, ":", 0, 1},
                                            {1, "", 1, 0},
                                            {1, "", 0, 0},
                                            {0, "", 0, 0},
                                            {0, "", 0, 0},
                                            {2, "..", -5, 5},
                                            {2, "..", -HUGE_VALL, HUGE_VALL},
                                            {0, "", 0, 0}}};

const Syntax& syntax_of(Form form) { return kSyntax[static_cast<size_t>(form)]; }

std::vector<DataSpec> bit_chunks(const std::vector<std::string>& range) {
  constexpr int64_t kLastChunk = 65535;
  const int64_t first = parse_integer(range.front(), 0, kLastChunk);
  const int64_t last = parse_integer(range.back(), first, kLastChunk);
  std::vector<DataSpec> chunks;
  for (int64_t chunk = first; chunk <= last; ++chunk)
    chunks.push_back({Form::kBits, Number(chunk)});
  return chunks;
}

DataSpec parse_values(const CallSyntax& call) {
  const std::vector<std::string> items = split_list(replace_all(call.arguments, ":", ","));
  if (!call.rest.empty() || items.empty() || items.size() > kMostValues) {
    throw ParseError(
        fmt::format("values(1, 2.5, 3j) lists 1 to {} numbers; put more in a file", kMostValues));
  }
  DataSpec data{Form::kValues, 0, 0};
  for (const std::string& item : items) data.values.push_back(parse_complex(item));
  return data;
}

std::vector<DataSpec> parse_form(std::string_view text) {
  if (text.find_first_of("-0123456789") == 0)
    throw ParseError(quote(text) + " is not data; write constant(1) or values(1, 2, 3)");
  if (text.find('(') == std::string_view::npos &&
      (text.ends_with(".npy") || text.ends_with(".bin")))
    throw ParseError(quote(text) + " is not data; write file(PATH)");
  const CallSyntax call = parse_call(text);
  const Form form = kForms.parse(call.name);
  if (form == Form::kFile) return {data_from(parse_data_file(text))};
  const bool is_complex = form == Form::kConstant && lower(call.arguments).ends_with('j') &&
                          split_list(call.arguments).size() == 1;
  if (form == Form::kValues || is_complex) return {parse_values(call)};
  const Syntax& syntax = syntax_of(form);
  DataSpec data{form, syntax.first, syntax.second};
  const std::vector<std::string> arguments =
      split_list(replace_all(replace_all(call.arguments, "..", ","), ":", ","));
  if (form == Form::kBits && call.rest.empty() &&
      (arguments.size() == 1 || arguments.size() == 2)) {
    return bit_chunks(arguments);
  }
  if (!call.rest.empty() || (!arguments.empty() && arguments.size() != syntax.arguments) ||
      call.arguments.find("...") != std::string::npos) {
    throw ParseError("malformed data " + quote(text) + "; it reads like " + format_data(data));
  }
  if (!arguments.empty()) data.first = parse_number(arguments[0]);
  if (arguments.size() > 1) data.second = parse_number(arguments[1]);
  if (data.is_range() && !(data.first <= data.second)) {
    throw ParseError(quote(text) + " must run from a low number to a high one");
  }
  if (form == Form::kNormal && (!std::isfinite(data.first + data.second) || data.second < 0)) {
    throw ParseError(quote(text) + " needs a finite mean and a finite deviation of 0 or more");
  }
  return {data};
}

std::vector<Number> parse_planted(std::string_view text) {
  const CallSyntax call = parse_call(text);
  const std::vector<std::string> items = split_list(replace_all(call.arguments, ":", ","));
  if (call.name != "plant" || !call.rest.empty() || items.empty()) {
    throw ParseError(fmt::format("malformed data {}; it reads like plant(0, nan)", quote(text)));
  }
  if (items.size() > kMostPlanted) {
    throw ParseError(fmt::format("at most {} values can be planted", kMostPlanted));
  }
  std::vector<Number> values(items.size());
  std::ranges::transform(items, values.begin(), parse_number);
  return values;
}

std::string format_form(const DataSpec& data) {
  if (data.file) return format_data_file(*data.file);
  if (data.form == Form::kValues) {
    std::vector<std::string> values(data.values.size());
    std::ranges::transform(data.values, values.begin(), format_complex);
    return fmt::format("values({})", join(values, ":"));
  }
  const Syntax& syntax = syntax_of(data.form);
  if (syntax.arguments == 0 && data.first == 0) return kForms[data.form];
  return fmt::format("{}({}{}{})", kForms[data.form], format_number(data.first), syntax.separator,
                     syntax.arguments > 1 ? format_number(data.second) : "");
}

}  // namespace

bool DataSpec::is_finite() const {
  const auto is_a_number = [](Number x) { return std::isfinite(x); };
  return form != Form::kBits && form != Form::kSpecial && form != Form::kEncodings && !is_given() &&
         (is_range() || is_a_number(first)) && std::ranges::all_of(planted, is_a_number);
}

std::vector<DataSpec> parse_data(std::string_view text) {
  const std::vector<std::string> terms = split(text, "+");
  if (terms.size() > 2) throw ParseError(fmt::format("malformed data {}", quote(text)));
  std::vector<DataSpec> all = parse_form(terms.front());
  if (terms.size() == 1) return all;
  if (all.size() > 1) throw ParseError("values cannot be planted in a range of chunks");
  if (all.front().is_given()) throw ParseError("values cannot be planted among given elements");
  all.front().planted = parse_planted(terms.back());
  return all;
}

std::string format_data(const DataSpec& data) {
  if (data.planted.empty()) return format_form(data);
  std::vector<std::string> values(data.planted.size());
  std::ranges::transform(data.planted, values.begin(), format_number);
  return fmt::format("{}+plant({})", format_form(data), join(values, ":"));
}

DataSpec data_from(DataFile file) { return {Form::kFile, 0, 0, {}, {}, std::move(file)}; }

OptionalError misfit(const DataSpec& data, DType dtype) {
  for (const std::complex<Number>& value : data.values) {
    if ((is_integral(dtype) && !holds(dtype, value.real())) ||
        (value.imag() != 0 && kind_of(dtype) != Kind::kComplex))
      return fmt::format("{} cannot hold {}", name_of(dtype), format_complex(value));
  }
  for (const Number value : data.planted) {
    if (is_integral(dtype) && !holds(dtype, value)) {
      return fmt::format("{} cannot hold {}", name_of(dtype), format_number(value));
    }
  }
  bool fits = true;
  if (data.is_range()) {
    const Number low = std::max(data.first, lowest_of(dtype));
    const Number high = std::min(data.second, highest_of(dtype));
    fits =
        is_integral(dtype) && data.form != Form::kTruncated ? std::ceil(low) <= high : low <= high;
  } else if (data.form == Form::kConstant) {
    fits = !is_integral(dtype) || holds(dtype, data.first);
  }
  if (fits) return std::nullopt;
  return fmt::format("{} has no value in {}", name_of(dtype), format_data(data));
}

}  // namespace opgauge
