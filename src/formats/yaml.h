#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/errors.h"
#include "formats/node.h"

// This reads YAML, and so JSON too. Aliases are expanded. Bad syntax, and anything past a limit, is
// an InputError as soon as it is reached.
namespace opgauge {

// This throws InputError if any text in the node has bytes that could not be decoded.
void require_decoded(const Node& node, const std::string& source);

struct MapEntry {
  std::string key;
  const Node* value;
  Place place;
  // Inside {...}, YAML ends `uniform(-5, 5)` at the comma and takes the rest for a key. That rest
  // is kept here.
  std::string rest_of_value{};
};

// The parser neither applies `<<` nor rejects a repeated key, so this does both.
std::vector<MapEntry> map_entries(const Node& map, const std::string& source,
                                  bool with_columns = false);

// This gives a text as it is, and a list as "[a, b]". It throws InputError for any other node.
std::string flow_text(const Node& node, const std::string& source);

// Each document gives one node.
std::vector<Node> parse_yaml(const std::string& text, const std::string& source);

// This visits the items of each document that is a list, one at a time, and any other document
// whole. It stops when `visit` returns false.
void for_each_yaml_item(const std::string& text, const std::string& source,
                        const std::function<bool(const Node&)>& visit);

}  // namespace opgauge
