#include "config/import/importer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <tuple>

#include "base/hash.h"
#include "base/log.h"
#include "tensor/element.h"
#include "tensor/generator.h"

namespace opgauge {

void Importer::add(ImportSource origin, const std::function<void(ImportedRow&)>& read) {
  stream_ = hash_text(seed_, origin.name);
  row_warnings_.clear();
  ImportedRow& row = rows_.emplace_back(ImportedRow{std::move(origin)});
  try {
    read(row);
    for (const std::string& message : row_warnings_) warn(row.origin.place, message);
  } catch (const ParseError& error) {
    row.origin.obstacle = error.what();
    row.case_id.clear();
  }
}

void Importer::warn(const Place& place, const std::string& message) {
  ++warnings_.try_emplace(message, Warning{place, 0}).first->second.count;
}

Number Importer::draw(const DataSpec& data, DType dtype) {
  stream_ = random_word(stream_, 0);
  if (data.form == DataSpec::Form::kConstant) return data.first;
  dtype = part_of(dtype);
  BlockBytes bytes;
  Generator(dtype, data, stream_, 0).fill(std::array<int64_t, 1>{}, bytes.data());
  Number value = 0;
  decode<Number>(dtype, bytes.data(), {&value, 1});
  constexpr int kDigitsOfADouble = 17;
  for (int digits = 1; !is_integral(dtype) && digits < kDigitsOfADouble; ++digits) {
    const std::string text = fmt::format("{:.{}g}", static_cast<double>(value), digits);
    const Number shorter = std::strtod(text.c_str(), nullptr);
    if (nearest_in(dtype, shorter) == value) return shorter;
  }
  return value;
}

std::vector<ImportedRow> Importer::finish() && {
  constexpr size_t kMostShown = 20;
  std::vector<std::pair<std::string, Warning>> warnings(warnings_.begin(), warnings_.end());
  std::ranges::sort(warnings, {},
                    [](const auto& w) { return std::tie(w.second.first_place.line, w.first); });
  warnings.resize(std::min(warnings.size(), kMostShown));
  for (const auto& [message, warning] : warnings) {
    log_warning(fmt::format("{}: {}{}", warning.first_place.text(), message,
                            warning.count > 1 ? fmt::format(" ({} times)", warning.count) : ""));
  }
  if (warnings_.size() > kMostShown) {
    log_warning(fmt::format("and {} more about this file", warnings_.size() - kMostShown));
  }
  return std::move(rows_);
}

}  // namespace opgauge
