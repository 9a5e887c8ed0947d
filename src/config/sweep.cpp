#include "config/sweep.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace opgauge {
namespace {

// This removes Python's quotes, and turns its ** into ^.
std::string to_plain(std::string_view text, const Place& place) {
  constexpr size_t kLongestValue = 1 << 20;
  if (text.size() > kLongestValue) throw InputError(place, "a value is over the limit of 1 MiB");
  std::string plain = replace_all(plain_punctuation(escape_paths(text)), "**", "^");
  const auto is_quote = [](char c) { return c == '\'' || c == '"'; };
  return std::erase_if(plain, is_quote) > 0 ? std::string(trim(plain)) : plain;
}

// (0.5) is a list of one to a programmer, and -0.5 to a spreadsheet.
bool is_number_in_parentheses(std::string_view text) {
  return text.size() > 2 && text.front() == '(' && text.back() == ')' &&
         text.find_first_not_of("0123456789.", 1) == text.size() - 1;
}

}  // namespace

const std::string& Axis::only_value() const {
  if (items.size() > 1) throw InputError(place, quote(key->name) + " takes one value");
  return items.front().text;
}

bool Axis::gives_elements() const {
  return std::ranges::any_of(items, [](const Item& item) {
    const std::string name =
        lower(trim(std::string_view(item.text).substr(0, item.text.find('('))));
    return name.size() < item.text.size() && (name == "file" || name == "values");
  });
}

Axis make_axis(const Key& key, std::string_view text, const Place& place) {
  std::string plain = to_plain(text, place);
  // Under `shapes`, (4, 2) is one shape and [4, 2] is two.
  const bool is_one =
      key.takes_one_shape || (key.takes_shapes && plain.starts_with('(') && unwrap(plain));
  Axis axis{&key, {}, place};
  if (is_one || (key.takes_arrays && unwrap(plain) && split_list(plain).empty())) {
    axis.items.push_back({std::move(plain), place});
  } else if (is_number_in_parentheses(plain)) {
    throw InputError(place, fmt::format("{} under {} may be a negative number; write it without "
                                        "parentheses, and with '-' if it is",
                                        quote(plain), quote(key.name)));
  } else {
    for (std::string& item : split_list(plain)) axis.items.push_back({std::move(item), place});
  }
  return axis;
}

Axis make_axis(const Key& key, std::vector<Item> items, const Place& place) {
  for (Item& item : items) item.text = to_plain(item.text, item.place);
  if (key.takes_arrays && items.empty()) items.push_back({"[]", place});
  if (!key.takes_one_shape) return {&key, std::move(items), place};
  std::string sizes;
  for (const Item& item : items) sizes.append(sizes.empty() ? "" : ", ").append(item.text);
  return make_axis(key, fmt::format("[{}]", sizes), place);
}

void Sweep::add(Axis axis) {
  if (const Axis* earlier = find(axis.key->name)) {
    throw InputError(axis.place, quote(axis.key->name) + " is given twice; it is also at " +
                                     earlier->place.text());
  }
  if (axis.items.empty()) throw InputError(axis.place, quote(axis.key->name) + " has no value");
  axes_.push_back(std::move(axis));
}

void Sweep::extend(const Axis& axis) {
  const auto earlier =
      std::ranges::find(axes_, axis.key->name, [](const Axis& a) { return a.key->name; });
  if (earlier == axes_.end()) return add(axis);
  earlier->items.insert(earlier->items.end(), axis.items.begin(), axis.items.end());
}

void Sweep::inherit(const Sweep& other) {
  for (const Axis& axis : other.axes_) {
    if (find(axis.key->name) == nullptr) --axes_.emplace_back(axis).precedence;
  }
}

void Sweep::override_with(const Sweep& other) {
  std::erase_if(axes_, [&](const Axis& axis) { return other.find(axis.key->name) != nullptr; });
  for (const Axis& axis : other.axes_) ++axes_.emplace_back(axis).precedence;
}

void Sweep::look_for_data_in(const std::vector<std::string>& folders) {
  for (Axis& axis : axes_) axis.data_folders = folders;
}

const Axis* Sweep::find(std::string_view key_name) const {
  const auto found =
      std::ranges::find_if(axes_, [&](const Axis& axis) { return axis.key->name == key_name; });
  return found == axes_.end() ? nullptr : &*found;
}

}  // namespace opgauge
