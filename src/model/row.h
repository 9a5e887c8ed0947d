#pragma once

#include <memory>
#include <optional>
#include <string>

#include "model/import_source.h"
#include "model/latency.h"
#include "model/result.h"
#include "model/settings.h"
#include "ops/case.h"

namespace opgauge {

// A Row is what became of one case on one backend.
struct Row {
  Case test_case;  // An imported row that describes no case has no operator.
  RunSettings settings;
  std::string backend{};
  std::string host{};
  int device = 0;
  std::string device_name{};
  CaseResult result{};
  std::optional<Latency> latency{};
  std::optional<int> threads{};
  // This is the row's median over the median of the first backend on its device.
  std::optional<double> time_ratio{};
  std::string replay{};
  std::string shrunk_case{};
  bool fails_alone = true;  // This is true until a search shows otherwise.
  std::shared_ptr<const ImportSource> origin{};
};

}  // namespace opgauge
