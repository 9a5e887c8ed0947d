#include "model/floors.h"

#include <fmt/format.h>

#include <cmath>

#include "base/errors.h"
#include "base/numbers.h"
#include "base/text.h"

namespace opgauge {
namespace {

struct Figure {
  std::string_view column;
  bool is_bandwidth;  // A bandwidth must be at least its limit, and a time at most.
  std::optional<double> (*of)(const Latency&);

  std::string key() const {
    return fmt::format("require.{}_{}", is_bandwidth ? "min" : "max", column);
  }
  bool meets(double value, double limit) const {
    return is_bandwidth ? value >= limit : value <= limit;
  }
};

constexpr std::array<Figure, 3> kFigures = {
    {{"gbps", true, [](const Latency& latency) { return latency.gbps; }},
     {"roof_gbps", true, [](const Latency& latency) { return latency.roof_gbps; }},
     {"median_us", false,
      [](const Latency& latency) { return std::optional(latency.median_us); }}}};

}  // namespace

const std::vector<std::string>& Floors::keys() {
  static const std::vector<std::string> all = {kFigures[0].key(), kFigures[1].key(),
                                               kFigures[2].key()};
  return all;
}

void Floors::set(std::string_view key, std::string_view text) {
  for (size_t i = 0; i < kFigures.size(); ++i) {
    if (key != keys()[i]) continue;
    limits_[i] = static_cast<double>(parse_number(text));
    if (!std::isnormal(limits_[i]) || limits_[i] < 0)
      throw ParseError(quote(text) + " is not a positive number");
  }
}

void Floors::tighten(const Floors& other) {
  for (size_t i = 0; i < kFigures.size(); ++i) {
    const double limit = other.limits_[i];
    if (limit > 0 && (limits_[i] == 0 || kFigures[i].meets(limit, limits_[i]))) limits_[i] = limit;
  }
}

std::vector<std::string> Floors::settings() const {
  std::vector<std::string> texts;
  for (size_t i = 0; i < kFigures.size(); ++i) {
    if (limits_[i] > 0) texts.push_back(fmt::format("{}={}", keys()[i], limits_[i]));
  }
  return texts;
}

std::vector<std::string> Floors::missed_by(const std::optional<Latency>& latency,
                                           double traffic_bytes) const {
  std::vector<std::string> messages;
  for (size_t i = 0; i < kFigures.size(); ++i) {
    const Figure& figure = kFigures[i];
    if (limits_[i] == 0 || (figure.is_bandwidth && traffic_bytes == 0)) continue;
    const std::optional<double> value = latency ? figure.of(*latency) : std::nullopt;
    if (value && figure.meets(*value, limits_[i])) continue;
    messages.push_back(fmt::format("{} {} where {} is {}", figure.column,
                                   value ? fmt::format("is {:.6g}", *value) : "was not measured",
                                   keys()[i], limits_[i]));
  }
  return messages;
}

}  // namespace opgauge
