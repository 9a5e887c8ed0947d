#include "formats/node.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/names.h"
#include "base/text.h"

namespace opgauge {

const Node& Node::operator[](std::string_view key) const {
  static const Node missing;
  const Node* found = &missing;
  for (size_t i = 0; is_map() && i < items.size(); i += 2) {
    if (!is_same_name(items[i].text, key)) continue;
    if (found != &missing) throw ParseError(fmt::format("{} is given twice", quote(key)));
    found = &items[i + 1];
  }
  return *found;
}

const std::string& Node::as_text() const {
  if (is_text()) return text;
  throw ParseError(is_null() ? "a value is missing" : "several values stand where one belongs");
}

std::vector<Node> Node::as_list() const {
  if (is_list() || is_null()) return items;
  return {*this};
}

}  // namespace opgauge
