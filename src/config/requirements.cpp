#include "config/requirements.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"

namespace opgauge {
namespace {

constexpr std::string_view kSoc = "require.soc";
constexpr std::string_view kDevices = "require.devices";
constexpr std::string_view kMemory = "require.memory";
constexpr std::string_view kMaxSkips = "require.max_skips";

double amount_of(const Axis& axis) {
  if (axis.items.size() > 1) throw InputError(axis.place, quote(axis.key) + " takes one value");
  const std::string& text = axis.items.front().text;
  return parse_at(axis.place, [&] {
    return axis.key == kMemory ? parse_bytes(text) : static_cast<double>(parse_integer(text, 0));
  });
}

std::string unmet(const Axis& axis, const std::string& found) {
  std::vector<std::string> wanted;
  wanted.reserve(axis.items.size());
  for (const Item& item : axis.items) wanted.push_back(item.text);
  return printable(fmt::format("{}: {} is {}, but found {}", axis.place.text(), axis.key,
                               join(wanted, " or "), found));
}

}  // namespace

const std::vector<std::string>& Requirements::keys() {
  static const std::vector<std::string> all = {std::string(kSoc), std::string(kDevices),
                                               std::string(kMemory), std::string(kMaxSkips)};
  return all;
}

void Requirements::add_from(const Sweep& sweep) {
  for (const std::string& key : keys()) {
    const Axis* axis = sweep.find(key);
    if (axis == nullptr) continue;
    if (key != kSoc) amount_of(*axis);
    const auto is_same = [&](const Axis& known) {
      return known.key == key &&
             std::ranges::equal(known.items, axis->items, {}, &Item::text, &Item::text);
    };
    if (std::ranges::none_of(axes_, is_same)) axes_.push_back(*axis);
  }
}

std::vector<std::string> Requirements::unmet_by(const BackendInfo& backend) const {
  const auto names_soc = [&](const Item& item) { return matches_glob(item.text, backend.soc); };
  const auto devices = static_cast<double>(backend.device_count.value_or(1));
  const auto memory = static_cast<double>(backend.memory_bytes.value_or(0));
  std::vector<std::string> messages;
  for (const Axis& axis : axes_) {
    if (axis.key == kSoc && std::ranges::none_of(axis.items, names_soc)) {
      messages.push_back(unmet(axis, backend.soc));
    } else if (axis.key == kDevices && devices < amount_of(axis)) {
      messages.push_back(unmet(axis, format_number(devices)));
    } else if (axis.key == kMemory && memory < amount_of(axis)) {
      messages.push_back(unmet(axis, backend.memory_bytes ? format_bytes(memory) : "no figure"));
    }
  }
  return messages;
}

std::optional<int64_t> Requirements::max_skips() const {
  std::optional<int64_t> least;
  for (const Axis& axis : axes_) {
    if (axis.key == kMaxSkips)
      least = std::min(least.value_or(INT64_MAX), parse_integer(axis.items.front().text, 0));
  }
  return least;
}

std::vector<std::string> Requirements::unmet_by_skips(int64_t skipped) const {
  std::vector<std::string> messages;
  for (const Axis& axis : axes_) {
    if (axis.key == kMaxSkips && static_cast<double>(skipped) > amount_of(axis)) {
      messages.push_back(unmet(axis, std::to_string(skipped)));
    }
  }
  return messages;
}

}  // namespace opgauge
