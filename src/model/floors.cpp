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
  std::optional<double> (*of)(const Latency&);
  // A rate is this amount of work over the time. A time has no amount.
  std::optional<double> (*amount_of)(const LaunchWork&) = nullptr;

  bool is_a_rate() const { return amount_of != nullptr; }
  std::string key() const {
    return fmt::format("require.{}_{}", is_a_rate() ? "min" : "max", column);
  }
  bool meets(double value, double limit) const {
    return is_a_rate() ? value >= limit : value <= limit;
  }
};

std::optional<double> bytes_moved_by(const LaunchWork& work) { return work.traffic_bytes; }

constexpr std::array<Figure, 4> kFigures = {
    {{"gbps", [](const Latency& latency) { return latency.gbps; }, bytes_moved_by},
     {"roof_gbps", [](const Latency& latency) { return latency.roof_gbps; }, bytes_moved_by},
     {"median_us", [](const Latency& latency) { return std::optional(latency.median_us); }},
     {"tflops", [](const Latency& latency) { return latency.tflops; },
      [](const LaunchWork& work) { return work.flops; }}}};

}  // namespace

double parse_floor(std::string_view text) {
  const auto value = static_cast<double>(parse_number(text));
  if (!std::isnormal(value) || value < 0)
    throw ParseError(quote(text) + " is not a positive number");
  return value;
}

const std::vector<std::string>& Floors::keys() {
  static const std::vector<std::string> all = {kFigures[0].key(), kFigures[1].key(),
                                               kFigures[2].key(), kFigures[3].key()};
  return all;
}

void Floors::set(std::string_view key, std::string_view text) {
  for (size_t i = 0; i < kFigures.size(); ++i) {
    if (key == keys()[i]) limits_[i] = parse_floor(text);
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
                                           const LaunchWork& work) const {
  std::vector<std::string> messages;
  for (size_t i = 0; i < kFigures.size(); ++i) {
    const Figure& figure = kFigures[i];
    if (limits_[i] == 0 || (figure.is_a_rate() && figure.amount_of(work) == 0)) continue;
    const std::optional<double> value = latency ? figure.of(*latency) : std::nullopt;
    if (value && figure.meets(*value, limits_[i])) continue;
    const bool lacks_a_count = figure.is_a_rate() && !figure.amount_of(work);
    messages.push_back(fmt::format("{} {} where {} is {}{}", figure.column,
                                   value ? fmt::format("is {:.6g}", *value) : "was not measured",
                                   keys()[i], limits_[i],
                                   lacks_a_count ? ", since the operator has no FLOP count" : ""));
  }
  return messages;
}

}  // namespace opgauge
