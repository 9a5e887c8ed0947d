#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/errors.h"
#include "formats/encoding.h"
#include "formats/yaml.h"

namespace opgauge {

// A DefinitionFile gives each mistake in a definition its line and column.
class DefinitionFile {
 public:
  // The text must outlive this object.
  DefinitionFile(const std::string& text, const std::string& path, bool is_proven)
      : text_(text), path_(path), source_(source_name(path)), is_proven_(is_proven) {}

  // A test tries the formulas of the catalogue on every dtype and branch, so that no run has to.
  bool is_proven() const { return is_proven_; }

  const std::string& path() const { return path_; }
  // A path in a definition is relative to this folder.
  std::string folder() const { return std::filesystem::path(path_).parent_path(); }
  const std::string& source() const { return source_; }
  Place place_of(const Node& node) const { return {source_, node.line, node.column}; }
  // This finds a byte of the node's value, whatever quotes, indents and folds YAML has removed.
  Place place_of(const Node& node, std::string_view value, size_t offset) const;

  // This runs `read`, and gives any ParseError the node's place.
  template <class Read>
  auto at(const Node& node, Read read) const {
    return parse_at(place_of(node), read);
  }

  // This parses a text. A value that YAML has cut at a comma is put together again.
  template <class Parse>
  auto parse(const MapEntry& entry, Parse parse_text) const {
    return at(*entry.value, [&] { return parse_text(text_of(entry)); });
  }
  static std::string text_of(const MapEntry& entry);

  // The entries of a map carry the columns of their keys.
  std::vector<MapEntry> entries(const Node& map) const;
  // Each item of a list is an entry with no key. Inner lists are flattened, and any other value is
  // a list of one.
  std::vector<MapEntry> items(const MapEntry& list) const;

 private:
  const std::string& text_;
  std::string path_;
  std::string source_;
  bool is_proven_;
};

// This hands out the entries of one map by key, and rejects those that nobody asked for.
class KeyReader {
 public:
  KeyReader(const DefinitionFile& file, const Node& map)
      : file_(file), entries_(file.entries(map)) {}

  template <class Read>
  void take(const char* key, Read read) {
    if (const MapEntry* entry = find(key)) file_.at(*entry->value, [&] { read(*entry); });
  }
  const MapEntry* find(const char* key);
  void reject_the_rest() const;

 private:
  const DefinitionFile& file_;
  std::vector<MapEntry> entries_;
  std::vector<std::string> known_;
};

}  // namespace opgauge
