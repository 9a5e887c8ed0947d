#pragma once

#include <optional>
#include <string>

#include "check/outcome.h"
#include "ops/case.h"
#include "sweep/method.h"
#include "timing/latency.h"

namespace opgauge {

// One case on one backend. Every report is made from this record.
struct Row {
  Case test;
  Method method;
  std::string backend{};
  std::string host{};
  int device = 0;
  std::string device_name{};
  Outcome outcome{};
  std::optional<Latency> latency{};
  std::optional<int> threads{};
  std::optional<double> time_ratio{};  // its median over that of the run's first backend
  std::string replay{};

  std::optional<double> roof_pct() const {
    if (!latency || !latency->gbps || !latency->roof_gbps) return std::nullopt;
    return 100 * *latency->gbps / *latency->roof_gbps;
  }
};

}  // namespace opgauge
