#include "config/requirements.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace opgauge {
namespace {

constexpr const char* kSoc = "require.soc";
constexpr const char* kDevices = "require.devices";
constexpr const char* kMemory = "require.memory";
constexpr const char* kMaxSkips = "require.max_skips";

}  // namespace

const std::vector<std::string>& Requirements::keys() {
  static const std::vector<std::string> all = {kSoc, kDevices, kMemory, kMaxSkips};
  return all;
}

std::string Requirements::Requirement::unmet(const std::string& found) const {
  return printable(
      fmt::format("{}: {} is {}, but found {}", place.text(), key, join(values, " or "), found));
}

void Requirements::add_from(const Sweep& sweep) {
  for (const std::string& key : keys()) {
    const Axis* axis = sweep.find(key);
    if (axis == nullptr) continue;
    Requirement added{key, {}, axis->place};
    for (const Item& item : axis->items) added.values.push_back(item.text);
    parse_at(axis->place, [&] {
      if (key == kMemory) added.amount = parse_bytes(axis->only_value());
      if (key == kDevices || key == kMaxSkips) added.amount = parse_integer(axis->only_value(), 0);
    });
    const auto is_same = [&](const Requirement& known) {
      return known.key == key && known.values == added.values;
    };
    if (std::ranges::none_of(requirements_, is_same)) requirements_.push_back(std::move(added));
  }
}

std::vector<std::string> Requirements::unmet_by(const BackendInfo& backend) const {
  const auto names_soc = [&](const std::string& glob) { return matches_glob(glob, backend.soc); };
  const uint32_t devices = backend.device_count.value_or(1);
  const auto memory = static_cast<double>(backend.memory_bytes.value_or(0));
  std::vector<std::string> messages;
  for (const Requirement& wanted : requirements_) {
    if (wanted.key == kSoc && std::ranges::none_of(wanted.values, names_soc)) {
      messages.push_back(wanted.unmet(backend.soc));
    } else if (wanted.key == kDevices && devices < wanted.amount) {
      messages.push_back(wanted.unmet(std::to_string(devices)));
    } else if (wanted.key == kMemory && memory < wanted.amount) {
      messages.push_back(wanted.unmet(backend.memory_bytes ? format_bytes(memory) : "no figure"));
    }
  }
  return messages;
}

std::vector<std::string> Requirements::unmet_by_skips(int64_t skipped) const {
  std::vector<std::string> messages;
  for (const Requirement& wanted : requirements_) {
    if (wanted.key == kMaxSkips && skipped > wanted.amount)
      messages.push_back(wanted.unmet(std::to_string(skipped)));
  }
  return messages;
}

std::optional<int64_t> Requirements::max_skips() const {
  std::optional<int64_t> least;
  for (const Requirement& wanted : requirements_) {
    if (wanted.key == kMaxSkips)
      least = std::min(least.value_or(INT64_MAX), int64_t(wanted.amount));
  }
  return least;
}

}  // namespace opgauge
