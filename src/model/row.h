#pragma once

#include <memory>
#include <optional>
#include <string>

#include "config/settings_rules.h"
#include "model/import_source.h"
#include "model/latency.h"
#include "model/result.h"
#include "ops/case.h"

namespace opgauge {

// What became of one case on one backend.
struct Row {
  Case test_case;  // has no operator if the row of the file describes no case
  RunSettings settings;
  std::string backend{};
  std::string host{};
  int device = 0;
  std::string device_name{};
  CaseResult result{};
  std::optional<Latency> latency{};
  std::optional<int> threads{};
  std::optional<double> time_ratio{};  // its median over that of its device's first backend
  std::string replay{};
  std::string shrunk_case{};
  bool fails_alone = true;  // as far as is known
  std::shared_ptr<const ImportSource> origin{};
};

}  // namespace opgauge
