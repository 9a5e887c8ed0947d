#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"
#include "config/keys.h"

namespace opgauge {

// One value as the user wrote it.
struct Item {
  std::string text;
  Place place;
};

// A key and the values that it takes in turn.
struct Axis {
  std::string key;  // canonical: see parse_key()
  std::vector<Item> items;
  Place place;
  int precedence = 0;  // below 0 if inherited, above if it overrides the sweep's own keys
};

// The product of some axes. Every config format, and the command line, is read into this.
class Sweep {
 public:
  explicit Sweep(Place place) : place_(std::move(place)) {}

  // `text` is one value or a list. A repeated key is an error.
  void add(std::string_view key, std::string_view text, const Place& place);
  void add(const Key& key, std::string_view text, const Place& place);

  // For a list whose items have places of their own.
  void add(const Key& key, std::vector<Item> items, const Place& place);

  void insert(Axis axis);

  // Takes the axes of `other` whose keys this sweep lacks.
  void inherit(const Sweep& other);

  // Takes the axes of `other`, in place of any with the same keys.
  void override_with(const Sweep& other);

  const Axis* find(std::string_view key) const;
  const std::vector<Axis>& axes() const { return axes_; }
  const Place& place() const { return place_; }

 private:
  Place place_;
  std::vector<Axis> axes_;
};

}  // namespace opgauge
