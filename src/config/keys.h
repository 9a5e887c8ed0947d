#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ops/catalogue.h"

namespace opgauge {

// A general key, such as `op` or `seed`, concerns a whole sweep. Any other key describes an
// argument. It reads ARGUMENT.FIELD, or FIELD alone for the first tensor, or ARGUMENT alone for a
// value. If a built-in key has the same name as an argument, `args.NAME` reaches the argument.

enum class Field { kValue, kDtype, kShape, kLayout, kData, kAlias, kExpected };

struct Target {
  size_t argument;
  Field field;

  auto operator<=>(const Target&) const = default;
};

// A Key is one spelling that a config may use. Each operator gives it a meaning of its own.
struct Key {
  // Spellings that mean the same for every operator, such as `shape` and `shapes`, share a name.
  std::string name;
  bool is_general = false;
  bool takes_shapes = false;
  // Under `shape`, [4, 2] is one shape. Under `shapes`, it is a list of two.
  bool takes_one_shape = false;
  // Shapes and counts are sizes, which have no fractions.
  bool takes_sizes = false;
  bool takes_arrays = false;
  std::map<const Op*, Target> targets{};

  std::optional<Target> target_in(const Op& op) const;
};

// These are all the keys that the operators of one catalogue answer to.
class Keys {
 public:
  explicit Keys(const Catalogue& catalogue);

  const Catalogue& catalogue() const { return catalogue_; }

  // Both ignore letter case, and take other_shape for other.shape. For an unknown key, find()
  // returns null and parse() throws ParseError.
  const Key* find(std::string_view text) const;
  const Key& parse(std::string_view text) const;

  // Each key has one name here, whatever its spellings.
  std::vector<std::string> names() const;

 private:
  Key& add(const std::string& spelling);
  void add_arguments(const Op& op, bool as_plurals);

  const Catalogue& catalogue_;
  std::unordered_map<std::string, Key> by_folded_name_;
  std::vector<std::string> spellings_;
};

// A key such as rtol is an argument of some operators, and otherwise a slip.
std::string advice_on_tolerance(std::string_view key);

// This gives the key that a case id uses for the target.
std::string key_for(const Op& op, Target target);

// This gives the index of the input that answers to the name.
std::optional<size_t> find_input(const Op& op, std::string_view name);

}  // namespace opgauge
