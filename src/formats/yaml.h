#pragma once

#include <functional>
#include <string>
#include <vector>

#include "formats/node.h"

// YAML, and so JSON. Aliases are expanded. Bad syntax, and anything past a limit, is an InputError
// as soon as it is reached.
namespace opgauge {

// Throws InputError if any text in the node has bytes that could not be decoded.
void require_decoded(const Node& node, const std::string& source);

// One node for each document.
std::vector<Node> parse_yaml(const std::string& text, const std::string& source);

// Visits the items of each document that is a list, holding just one at a time, and any other
// document whole. Stops when `visit` gives false.
void for_each_yaml_item(const std::string& text, const std::string& source,
                        const std::function<bool(const Node&)>& visit);

}  // namespace opgauge
