#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

// The deepest that lists and maps may be nested.
inline constexpr int kMaxNesting = 16;

// A value of a YAML or JSON file, or a Python literal. A number stays the text that was written:
// only its reader knows whether 0x4 is 4 or a shape.
struct Node {
  enum class Kind : uint8_t { kNull, kText, kList, kMap };
  Kind kind = Kind::kNull;
  bool is_tight = false;  // just a comma, with no space, parts it from the item before
  int line = 0;
  std::string text{};
  std::vector<Node> items{};  // of a map: key, value, key, value...

  bool is_null() const { return kind == Kind::kNull; }
  bool is_text() const { return kind == Kind::kText; }
  bool is_list() const { return kind == Kind::kList; }
  bool is_map() const { return kind == Kind::kMap; }

  // Null, or with nothing in it.
  bool is_blank() const { return is_null() || (text.empty() && items.empty()); }

  // A map's value for a key, matched as by fold_name(); null if there is none. Throws ParseError
  // if there are two.
  const Node& operator[](std::string_view key) const;

  // The text; throws ParseError for any other kind.
  const std::string& as_text() const;

  // The items of a list. Any other value is a list of one, and null is a list of none.
  std::vector<Node> as_list() const;
};

}  // namespace opgauge
