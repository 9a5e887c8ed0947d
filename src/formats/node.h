#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

inline constexpr int kMaxNesting = 16;

// A Node is a value of a YAML or JSON file, or a Python literal. A number stays the text that was
// written, since only its reader knows whether 0x4 is 4 or a shape.
struct Node {
  enum class Kind : uint8_t { kNull, kText, kList, kMap };
  Kind kind = Kind::kNull;
  bool is_tight = false;  // A tight item follows a comma with no space.
  uint16_t column = 0;    // The column is 0 if it is not known.
  int line = 0;
  std::string text{};
  std::vector<Node> items{};  // In a map, keys and values alternate.

  bool is_null() const { return kind == Kind::kNull; }
  bool is_text() const { return kind == Kind::kText; }
  bool is_list() const { return kind == Kind::kList; }
  bool is_map() const { return kind == Kind::kMap; }

  bool is_blank() const { return is_null() || (text.empty() && items.empty()); }

  // Keys match as by fold_name(). A missing key gives null, and a repeated key throws ParseError.
  const Node& operator[](std::string_view key) const;

  // This throws ParseError for any other kind of node.
  const std::string& as_text() const;

  // Null is a list of none, and any other value that is no list is a list of one.
  std::vector<Node> as_list() const;
};

}  // namespace opgauge
