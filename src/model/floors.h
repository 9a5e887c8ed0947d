#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/latency.h"

namespace opgauge {

// A floor is a positive number. This throws ParseError.
double parse_floor(std::string_view text);

// Floors are absolute demands on a timed case, so that a correct but slow device fails.
class Floors {
 public:
  static const std::vector<std::string>& keys();

  // This ignores any other key. It throws ParseError.
  void set(std::string_view key, std::string_view text);

  // This keeps the harder of each pair of limits.
  void tighten(const Floors& other);

  // Each floor that is set gives a text such as "require.min_gbps=100".
  std::vector<std::string> settings() const;

  // Each floor that is missed, or was not measured, gives a message. A case that is known to do no
  // work has no rate to miss, but a case with no count of FLOPs misses a floor for them.
  std::vector<std::string> missed_by(const std::optional<Latency>& latency,
                                     const LaunchWork& work) const;

  bool operator==(const Floors&) const = default;

 private:
  std::array<double, 4> limits_{};  // A limit of 0 is not set.
};

}  // namespace opgauge
