#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"
#include "config/keys.h"

namespace opgauge {

// An Item is one value, as the user wrote it.
struct Item {
  std::string text;
  Place place;
};

// The axes that the tool derives have this precedence, so all that a user wrote overrides them.
inline constexpr int kLowestPrecedence = -100;

// An Axis is a key, and the values that the key takes in turn.
struct Axis {
  const Key* key;
  std::vector<Item> items;
  Place place;
  // An inherited axis is below 0. An axis that overrides the sweep's own keys is above 0.
  int precedence = 0;
  // A path on the command line is looked for in these folders, and then in the working folder.
  std::vector<std::string> data_folders{};

  // The axis names a file, or lists values.
  bool gives_elements() const;
  // This throws InputError if the axis has several values.
  const std::string& only_value() const;
};

// The text is one value or a list.
Axis make_axis(const Key& key, std::string_view text, const Place& place);
// The items of a YAML list have places of their own.
Axis make_axis(const Key& key, std::vector<Item> items, const Place& place);

// A Sweep is the product of some axes. Every config format, and the command line, is read into
// sweeps.
class Sweep {
 public:
  explicit Sweep(Place place) : place_(std::move(place)) {}

  // A repeated key is an error.
  void add(Axis axis);
  // This adds the items to any axis that has the same key.
  void extend(const Axis& axis);
  // This takes those axes of `other` whose keys the sweep lacks.
  void inherit(const Sweep& other);
  // This takes the axes of `other`, in place of any that have the same keys.
  void override_with(const Sweep& other);

  void look_for_data_in(const std::vector<std::string>& folders);

  const Axis* find(std::string_view key_name) const;
  const std::vector<Axis>& axes() const { return axes_; }
  const Place& place() const { return place_; }

 private:
  Place place_;
  std::vector<Axis> axes_;
};

}  // namespace opgauge
