#pragma once

#include <optional>
#include <vector>

#include "config/import/row_case.h"
#include "config/import/ttk_attributes.h"

namespace opgauge {

// This collects the choices of a TTK row in either mode, one argument at a time.
class TtkChoices {
 public:
  TtkChoices(const Op& op, TtkAttributes attributes, Importer& importer)
      : op_(op),
        importer_(importer),
        attributes_(std::move(attributes)),
        choices_(op.arguments.size()) {}

  Choice& operator[](size_t i) { return choices_[i]; }

  std::optional<Node> take_attribute(size_t i) { return attributes_.take(op_, op_.arguments[i]); }

  // The argument must be optional.
  void leave_out(size_t i) { choices_[i] = left_out(); }

  // The input must have its dtype and shape. An attribute that names it replaces the range.
  void choose_data(size_t i, const Node& range);

  // The path is relative to the file of the row.
  void choose_file(size_t i, const Node& path);

  // This returns false if no attribute gives the argument a value.
  bool choose_given_value(size_t i);
  void draw_value(size_t i, const Node& range, const char* column);

  // A count may follow the output's shape, and a dtype may follow the output's dtype.
  bool follows_the_output(size_t i) const;

  // With no value from the row, an argument must be optional or follow the output.
  void choose_no_value(size_t i);

  Case finish() const;

 private:
  const Op& op_;
  Importer& importer_;
  TtkAttributes attributes_;
  std::vector<Choice> choices_;
};

}  // namespace opgauge
