#pragma once

#include <memory>
#include <optional>
#include <string>

#include "check/outcome.h"
#include "ops/case.h"
#include "sweep/method.h"
#include "sweep/origin.h"
#include "timing/latency.h"

namespace opgauge {

// What became of one case on one backend.
struct Row {
  Case test;  // has no operator if the row of the file describes no case
  Method method;
  std::string backend{};
  std::string host{};
  int device = 0;
  std::string device_name{};
  Outcome outcome{};
  std::optional<Latency> latency{};
  std::optional<int> threads{};
  std::optional<double> time_ratio{};  // its median over that of its device's first backend
  std::string replay{};
  std::string shrunk_case{};
  bool fails_alone = true;  // as far as is known
  std::shared_ptr<const Origin> origin{};
};

}  // namespace opgauge
