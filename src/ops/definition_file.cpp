#include "ops/definition_file.h"

#include <algorithm>

#include "base/names.h"
#include "base/text.h"

namespace opgauge {
namespace {

// A Cursor walks through a text, and counts lines and characters as YAML does.
struct Cursor {
  std::string_view rest;
  int line = 1;
  int column = 1;

  void advance() {
    const char c = rest.front();
    rest.remove_prefix(1);
    if (c == '\n') ++line;
    const bool is_inside_a_character = !rest.empty() && (rest.front() & 0xC0) == 0x80;
    column = c == '\n' ? 1 : column + (is_inside_a_character ? 0 : 1);
  }
  void advance_to(char c) {
    while (!rest.empty() && rest.front() != c) advance();
  }
};

}  // namespace

Place DefinitionFile::place_of(const Node& node, std::string_view value, size_t offset) const {
  Cursor cursor{text_};
  while (!cursor.rest.empty() &&
         std::pair(cursor.line, cursor.column) < std::pair(node.line, int{node.column})) {
    cursor.advance();
  }
  if (cursor.rest.starts_with('&')) cursor.advance_to(' ');
  if (trim(cursor.rest).find_first_of("|>") == 0) cursor.advance_to('\n');
  // Every character of the value but a space stands in the file, in the same order.
  for (size_t i = 0; i <= offset && i < value.size(); ++i) {
    if (is_space(value[i])) continue;
    cursor.advance_to(value[i]);
    if (cursor.rest.empty()) return place_of(node);
    if (i < offset) cursor.advance();
  }
  return {source_, cursor.line, cursor.column};
}

std::string DefinitionFile::text_of(const MapEntry& entry) {
  if (!entry.value->is_text()) throw ParseError("expected one value here");
  return entry.value->text + entry.rest_of_value;
}

std::vector<MapEntry> DefinitionFile::entries(const Node& map) const {
  if (!map.is_map()) throw InputError(place_of(map), "expected keys and values, as in 'x: tensor'");
  return map_entries(map, source_, true);
}

std::vector<MapEntry> DefinitionFile::items(const MapEntry& list) const {
  if (!list.value->is_list()) return {list};
  std::vector<MapEntry> found;
  int open_brackets = 0;
  for (const Node& node : list.value->items) {
    if (open_brackets > 0) {
      found.back().rest_of_value.append(", ").append(node.text);
    } else {
      std::ranges::move(items({"", &node, place_of(node)}), std::back_inserter(found));
    }
    open_brackets = std::max(open_brackets + bracket_depth(node.text), 0);
  }
  return found;
}

const MapEntry* KeyReader::find(const char* key) {
  known_.emplace_back(key);
  const MapEntry* found = nullptr;
  for (const MapEntry& entry : entries_) {
    if (!is_same_name(entry.key, key)) continue;
    if (found != nullptr) throw InputError(entry.place, quote(key) + " is given twice");
    if (entry.value->is_null()) throw InputError(entry.place, quote(key) + " has no value");
    found = &entry;
  }
  return found;
}

void KeyReader::reject_the_rest() const {
  for (const MapEntry& entry : entries_) {
    const auto is_it = [&](const std::string& key) { return is_same_name(entry.key, key); };
    if (std::ranges::any_of(known_, is_it) || is_remark(entry.key)) continue;
    throw InputError(entry.place, unknown_name("key", entry.key, known_).what());
  }
}

}  // namespace opgauge
