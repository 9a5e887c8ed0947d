#include "sweep/sweep.h"

#include <algorithm>

#include "base/text.h"
#include "sweep/keys.h"

namespace opgauge {
namespace {

// Punctuation as Chinese input methods, word processors and Python write it.
std::string to_ascii_punctuation(std::string_view text) {
  static const std::vector<std::pair<std::string_view, std::string_view>> kLookalikes = {
      {"，", ","}, {"、", ","}, {"（", "("}, {"）", ")"},     {"［", "["},
      {"］", "]"}, {"【", "["}, {"】", "]"}, {"：", ":"},     {"−", "-"},
      {"…", ".."}, {"**", "^"}, {"'", ""},   {"\u3000", " "}, {"\u00A0", " "}};
  std::string result(text);
  for (const auto& [wide, plain] : kLookalikes)
    result = replace_all(std::move(result), wide, plain);
  return std::string(trim(result));
}

}  // namespace

void Sweep::add(std::string_view key, std::string_view text, const Place& place) {
  const Key parsed = parse_at(place, [&] { return parse_key(key); });
  const std::string plain = to_ascii_punctuation(text);
  // Under `shapes`, (4, 2) is one shape and [4, 2] is two.
  const bool whole = parsed.is_one_shape ||
                     (parsed.name.ends_with("shape") && plain.starts_with('(') && unwrap(plain));
  Axis axis{parsed.name, {}, place};
  for (std::string& item : whole ? std::vector{plain} : split_list(plain)) {
    axis.items.push_back({std::move(item), place});
  }
  insert(std::move(axis));
}

void Sweep::add(std::string_view key, std::vector<Item> items, const Place& place) {
  const Key parsed = parse_at(place, [&] { return parse_key(key); });
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (Item& item : items) texts.push_back(item.text = to_ascii_punctuation(item.text));
  if (parsed.is_one_shape) items = {{"[" + join(texts, ", ") + "]", place}};
  insert({parsed.name, std::move(items), place});
}

void Sweep::insert(Axis axis) {
  if (const Axis* earlier = find(axis.key)) {
    throw InputError(axis.place,
                     quote(axis.key) + " is given twice; it is also at " + earlier->place.text());
  }
  if (axis.items.empty()) throw InputError(axis.place, quote(axis.key) + " has no value");
  axes_.push_back(std::move(axis));
}

void Sweep::inherit(const Sweep& other) {
  for (const Axis& axis : other.axes_) {
    if (find(axis.key) == nullptr) axes_.push_back(axis);
  }
}

void Sweep::override_with(const Sweep& other) {
  std::erase_if(axes_, [&](const Axis& axis) { return other.find(axis.key) != nullptr; });
  inherit(other);
}

const Axis* Sweep::find(std::string_view key) const {
  const auto found = std::ranges::find(axes_, key, &Axis::key);
  return found == axes_.end() ? nullptr : &*found;
}

}  // namespace opgauge
