#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/packed_strings.h"
#include "model/failure.h"
#include "model/latency.h"
#include "model/result.h"

namespace opgauge {

struct Row;

struct Column {
  enum class Type { kText, kNumber };
  std::string_view name;
  Type type;
  // `opgauge list` shows the columns that describe the case.
  bool describes_case;
  std::string (*text_of)(const Row&);
};

// These are the columns of results.csv, in order.
const std::vector<Column>& columns();

bool is_column(std::string_view heading);

// A record is a row as text. It has one cell for each column, which is empty if nothing was
// measured. Every report is made from records, so no two reports can disagree, and a stored run
// serves as well as a live one.
class Record {
 public:
  explicit Record(const Row& row);
  explicit Record(std::vector<std::string> cells);

  static size_t index_of(std::string_view column);

  std::vector<std::string> cells() const { return cells_.unpacked(); }
  // The view lasts until the record is changed or moved.
  std::string_view operator[](std::string_view column) const { return cells_[index_of(column)]; }
  std::string text(std::string_view column) const { return std::string((*this)[column]); }
  std::optional<double> number(std::string_view column) const;
  std::vector<double> numbers(std::string_view column) const;

  Verdict verdict() const { return kVerdictNames.parse((*this)["verdict"]); }
  bool has_run() const { return verdict() != Verdict::kSkipped; }
  bool has_failed() const { return is_failure(verdict()); }
  // A known failure is no fault of the run, but its figures prove as little as those of any other.
  bool is_wrong() const { return has_failed() || verdict() == Verdict::kXfail; }
  bool may_have_skipped_work() const {
    return is_wrong() && failure_name_ != kFailureNames[FailureKind::kFloor];
  }
  bool fails_the_run() const { return has_failed() && (*this)["excuse"].empty(); }
  bool is_weak_pass() const { return verdict() == Verdict::kPass && number("weak") == 1; }
  bool is_only_timed() const {
    return verdict() == Verdict::kUnchecked && (*this)["tolerance"].empty();
  }

  bool lacks_its_golden() const {
    return verdict() == Verdict::kUnchecked && failure_name_ == kGoldenFault;
  }

  // A judged row has no digest if its operator may give other bits at each launch.
  bool may_vary_by_launch() const { return number("elements") && (*this)["digest"].empty(); }

  // A backend with no such row has proved nothing.
  bool is_judged_or_timed() const {
    return verdict() == Verdict::kPass || is_wrong() || is_only_timed();
  }

  // This is one of kFailureNames if the row has failed. Another version may have stored other
  // names.
  const std::string& failure_name() const { return failure_name_; }

  // A row that lists no rounds gives its one median.
  RoundTimes rounds() const;

  // The failure of this row does not count, for this reason.
  void excuse(const std::string& why);
  void mark_as_known(const std::string& reason);

 private:
  void set(std::initializer_list<std::pair<std::string_view, std::string>> changes);

  PackedStrings cells_;
  std::string failure_name_;
};

}  // namespace opgauge
