#pragma once

#include <optional>
#include <vector>

#include "config/battery_shapes.h"

namespace opgauge {

// This chooses the values that the battery gives to the arguments, and the arguments that it leaves
// out. A formula may tie these together, as a mode that needs one more input does. So a change that
// does not fit alone brings along the others that it needs.
class BatterySettings {
 public:
  BatterySettings(const Op& op, const BatteryShapes& shapes);

  // The first contrast has every default. The next changes every argument, and the others also
  // leave optional ones out. All fit the operator's usual shapes.
  const std::vector<Draft>& contrasts() const { return contrasts_; }

  // These are the contrasts, and each change of one argument alone.
  std::vector<Draft> all() const;

  // These are the changes of any two arguments.
  std::vector<Draft> pairs() const;

 private:
  void add_contrasts();
  std::optional<Draft> completed(const Draft& wanted) const;
  Draft as_many_as_fit(const std::vector<Draft>& wishes) const;

  const Op& op_;
  const BatteryShapes& shapes_;
  Draft usual_sizes_;
  // A change sets one key, and a single is a change with what it needs.
  std::vector<Draft> changes_;
  std::vector<Draft> singles_;
  std::vector<Draft> contrasts_;
};

}  // namespace opgauge
