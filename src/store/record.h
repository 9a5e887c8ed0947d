#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.h"

namespace opgauge {

struct Row;

struct Column {
  enum class Type { kText, kNumber };
  std::string_view name;
  Type type;
  bool describes_case;  // `opgauge list` shows it too
  std::string (*text_of)(const Row&);
};

// The columns of results.csv, in order.
const std::vector<Column>& columns();

// Whether a heading names one of them.
bool is_column(std::string_view heading);

// A row as text, one cell for each column; empty where nothing was measured. Every report is made
// from this, so no two can disagree, and a stored run serves as well as a live one.
class Record {
 public:
  explicit Record(const Row& row);
  explicit Record(std::vector<std::string> cells);

  const std::vector<std::string>& cells() const { return cells_; }
  const std::string& operator[](std::string_view column) const;
  std::optional<double> number(std::string_view column) const;
  std::vector<double> numbers(std::string_view column) const;

  Verdict verdict() const { return kVerdictNames.parse((*this)["verdict"]); }
  bool is_weak_pass() const { return verdict() == Verdict::kPass && number("weak") == 1; }
  bool is_only_timed() const {
    return verdict() == Verdict::kUnchecked && (*this)["tolerance"].empty();
  }

 private:
  std::vector<std::string> cells_;
};

}  // namespace opgauge
