#pragma once

#include "tensor/float_format.h"

namespace opgauge {

// How far `start + i * step` can stray when each operation rounds to one format. Counting the
// second half back from the end strays no further.
class RampRounding {
 public:
  // `roundings` counts those between the ends and the step's multiple: the difference, the step
  // and the multiple itself make 3.
  RampRounding(const FloatFormat& format, double ends_error, double range, double intervals,
               int roundings)
      : format_(format),
        ends_error_(ends_error),
        step_(intervals > 0 ? (range + 2 * ends_error) / intervals : 0),
        roundings_(roundings + 0.1) {}

  // Before the sum is rounded.
  double of_terms(double index) const {
    // A step too small to be normal is rounded by a fixed amount, which every multiple repeats.
    const double underflow = index * format_.rounding_error(0.0);
    return ends_error_ + roundings_ * format_.rounding_error(index * step_) + underflow;
  }

  double at(double index, double value) const {
    const double error = of_terms(index);
    return error + format_.rounding_error(std::abs(value) + error);
  }

 private:
  FloatFormat format_;
  double ends_error_;
  double step_;
  double roundings_;  // and a little more, for the errors' products
};

}  // namespace opgauge
