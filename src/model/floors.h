#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/latency.h"

namespace opgauge {

// Absolute demands on a timed case, so that a correct but slow device fails.
class Floors {
 public:
  static const std::vector<std::string>& keys();

  // Does nothing for other keys. Throws ParseError.
  void set(std::string_view key, std::string_view text);

  // Keeps the harder of each.
  void tighten(const Floors& other);

  // As "require.min_gbps=100", for each that is set.
  std::vector<std::string> settings() const;

  // One message for each that is missed, or was not measured. A case that moves no bytes has no
  // bandwidth to miss.
  std::vector<std::string> missed_by(const std::optional<Latency>& latency,
                                     double traffic_bytes) const;

  bool operator==(const Floors&) const = default;

 private:
  std::array<double, 3> limits_{};  // 0 where there is none
};

}  // namespace opgauge
