#include "formats/yaml.h"

#include <fmt/format.h>
#include <yaml.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <string_view>

#include "base/text.h"
#include "formats/encoding.h"

namespace opgauge {
namespace {

// Aliases can make a short file enormous.
constexpr size_t kMaxExpandedBytes = 40 << 20;
constexpr size_t kBytesPerNode = 64;

// This gives the value of the escape \uXXXX that starts the text, or 0.
uint32_t escaped_unit(std::string_view text) {
  if (text.size() < 6 || !text.starts_with("\\u")) return 0;
  uint32_t unit = 0;
  return std::from_chars(&text[2], &text[5] + 1, unit, 16).ptr == &text[5] + 1 ? unit : 0;
}

// JSON escapes a character past U+FFFF as two surrogates, which YAML forbids: it has one longer
// escape for that. A surrogate on its own is no character.
std::string join_surrogates(std::string_view text) {
  std::string result;
  for (size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\')) {
    result += text.substr(0, at);
    text.remove_prefix(at);
    const uint32_t high = escaped_unit(text) - 0xD800;
    const uint32_t low = high < 0x400 ? escaped_unit(text.substr(6)) - 0xDC00 : UINT32_MAX;
    if (low < 0x400) {
      result += fmt::format("\\U{:08X}", 0x10000 + (high << 10) + low);
      text.remove_prefix(12);
    } else if (high < 0x800) {
      result += "\\uFFFD";
      text.remove_prefix(6);
    } else {
      result += text.substr(0, 2);
      text.remove_prefix(std::min<size_t>(2, text.size()));
    }
  }
  return result.append(text);
}

const char* as_chars(const yaml_char_t* text) { return reinterpret_cast<const char*>(text); }

class YamlParser {
 public:
  YamlParser(const std::string& text, const std::string& source)
      : text_(replace_all(join_surrogates(valid_utf8(text)), "\u00A0", " ")), source_(source) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(text_.data()),
                                 text_.size());
  }
  YamlParser(const YamlParser&) = delete;
  YamlParser& operator=(const YamlParser&) = delete;
  ~YamlParser() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  // This moves to the root of the next document, if there is one.
  bool next_document() {
    while (advance() != YAML_DOCUMENT_START_EVENT) {
      if (event_.type == YAML_STREAM_END_EVENT) return false;
    }
    advance();
    return true;
  }

  // This reads the value that starts at the current event.
  Node read(int depth) {
    if (event_.type == YAML_ALIAS_EVENT) return copy_of(anchored(), depth);
    const std::string anchor = anchor_name();
    const size_t column = event_.start_mark.column + 1;
    Node node{.column = static_cast<uint16_t>(column > UINT16_MAX ? 0 : column),
              .line = place().line};
    if (event_.type == YAML_SCALAR_EVENT) {
      read_scalar(node);
    } else {
      node.kind = event_.type == YAML_SEQUENCE_START_EVENT ? Node::Kind::kList : Node::Kind::kMap;
    }
    account_for(node, depth);
    while ((node.is_list() || node.is_map()) && next_item()) node.items.push_back(read(depth + 1));
    if (!anchor.empty()) anchors_[anchor] = copy_of(node, depth);
    return node;
  }

  bool visit_items(const std::function<bool(const Node&)>& visit) {
    if (event_.type != YAML_SEQUENCE_START_EVENT) return visit(read(0));
    while (next_item()) {
      if (!visit(read(1))) return false;
      if (anchors_.empty()) expanded_bytes_ = 0;
    }
    return true;
  }

 private:
  Place place() const { return {source_, static_cast<int>(event_.start_mark.line) + 1}; }

  yaml_event_type_t advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) throw syntax_error();
    return event_.type;
  }

  bool next_item() {
    return advance() != YAML_SEQUENCE_END_EVENT && event_.type != YAML_MAPPING_END_EVENT;
  }

  InputError syntax_error() const {
    const std::string_view before = std::string_view(text_).substr(0, parser_.problem_offset);
    const size_t line = parser_.error == YAML_READER_ERROR ? std::ranges::count(before, '\n')
                                                           : parser_.problem_mark.line;
    std::string cause = parser_.problem != nullptr ? parser_.problem : "out of memory";
    if (parser_.context != nullptr) {
      cause += fmt::format(" {} from line {}", parser_.context, parser_.context_mark.line + 1);
    }
    const bool is_json = trim(text_).find_first_of("[{") == 0;
    if (!is_json && text_.find("\n\t") != std::string::npos) {
      cause += "; indent with spaces, not tabs";
    }
    if (text_.find("// ") != std::string::npos) cause += "; a comment starts with #, not //";
    if (!is_decoded(text_)) cause += fmt::format("; {}", kEncodingAdvice);
    return {{source_, static_cast<int>(line) + 1},
            fmt::format("not valid YAML{}: {}", is_json ? " or JSON" : "", cause)};
  }

  std::string anchor_name() const {
    const yaml_char_t* name = event_.data.mapping_start.anchor;
    if (event_.type == YAML_SCALAR_EVENT) name = event_.data.scalar.anchor;
    if (event_.type == YAML_SEQUENCE_START_EVENT) name = event_.data.sequence_start.anchor;
    return name != nullptr ? as_chars(name) : "";
  }

  const Node& anchored() const {
    const char* name = as_chars(event_.data.alias.anchor);
    if (const auto found = anchors_.find(name); found != anchors_.end()) return found->second;
    throw InputError(place(), fmt::format("the alias {} has no anchor above it, or is nested in "
                                          "its own; a glob that starts with * needs quotes",
                                          quote(name)));
  }

  void read_scalar(Node& node) {
    node.text.assign(as_chars(event_.data.scalar.value), event_.data.scalar.length);
    const bool is_plain = event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    const bool is_null = node.text.empty() || node.text == "~" ||
                         (node.text.size() == 4 && lower(node.text) == "null");
    node.kind = is_plain && is_null ? Node::Kind::kNull : Node::Kind::kText;
    node.is_tight = is_plain && event_.start_mark.index == end_of_plain_ + 1;
    if (is_plain) end_of_plain_ = event_.end_mark.index;
  }

  void account_for(const Node& node, int depth) {
    expanded_bytes_ += kBytesPerNode + node.text.size();
    if (depth > kMaxNesting) {
      throw InputError(place(), fmt::format("this is nested over {} levels deep", kMaxNesting));
    }
    if (expanded_bytes_ > kMaxExpandedBytes) {
      throw InputError(place(),
                       "with its aliases expanded, the file is over the limit of 40 MiB, at 64 "
                       "bytes a value; a CSV file can hold more rows");
    }
  }

  Node copy_of(const Node& node, int depth) {
    account_for(node, depth);
    Node copy{node.kind, node.is_tight, node.column, node.line, node.text};
    copy.items.reserve(node.items.size());
    for (const Node& item : node.items) copy.items.push_back(copy_of(item, depth + 1));
    return copy;
  }

  std::string text_;
  const std::string& source_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, Node> anchors_;
  size_t expanded_bytes_ = 0;
  size_t end_of_plain_ = 0;
};

}  // namespace

void require_decoded(const Node& node, const std::string& source) {
  if (!is_decoded(node.text)) require_decoded(node.text, {source, node.line});
  for (const Node& item : node.items) require_decoded(item, source);
}

std::vector<MapEntry> map_entries(const Node& map, const std::string& source, bool with_columns) {
  if (!map.is_map())
    throw InputError({source, map.line}, "expected keys and values, as in 'op: sinc'");
  std::vector<MapEntry> entries;
  std::vector<const Node*> merged;
  std::set<std::string> keys;
  int open_brackets = 0;
  Place place(source);
  for (size_t i = 0; i < map.items.size(); i += 2) {
    const std::string key = flow_text(map.items[i], source);
    const Node& value = map.items[i + 1];
    place.line = map.items[i].line;
    if (with_columns) place.column = map.items[i].column;
    if (key == "<<" && value.is_list()) {
      for (const Node& other : value.items) merged.push_back(&other);
    } else if (key == "<<") {
      merged.push_back(&value);
    } else if (value.is_null() && open_brackets > 0) {
      entries.back().rest_of_value.append(", ").append(key);
      open_brackets += bracket_depth(key);
    } else if (keys.insert(key).second) {
      entries.push_back({key, &value, place});
      open_brackets = bracket_depth(value.text);
    } else {
      throw InputError(place, quote(key) + " is given twice");
    }
  }
  for (const Node* other : merged) {
    for (const MapEntry& entry : map_entries(*other, source, with_columns)) {
      if (keys.insert(entry.key).second) entries.push_back(entry);
    }
  }
  return entries;
}

std::string flow_text(const Node& node, const std::string& source) {
  if (node.is_text()) return node.text;
  if (!node.is_list()) throw InputError({source, node.line}, "expected a value, or a list of them");
  std::vector<std::string> texts;
  texts.reserve(node.items.size());
  for (const Node& item : node.items) texts.push_back(flow_text(item, source));
  return "[" + join(texts, ", ") + "]";
}

std::vector<Node> parse_yaml(const std::string& text, const std::string& source) {
  YamlParser parser(text, source);
  std::vector<Node> documents;
  while (parser.next_document()) documents.push_back(parser.read(0));
  return documents;
}

void for_each_yaml_item(const std::string& text, const std::string& source,
                        const std::function<bool(const Node&)>& visit) {
  YamlParser parser(text, source);
  while (parser.next_document()) {
    if (!parser.visit_items(visit)) return;
  }
}

}  // namespace opgauge
