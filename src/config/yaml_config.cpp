// A YAML or JSON config: `sweeps` is a list, and any key beside it is a default for every sweep.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/names.h"
#include "base/text.h"
#include "config/commas.h"
#include "config/config.h"
#include "config/keys.h"
#include "formats/yaml.h"

namespace opgauge {
namespace {

class YamlReader {
 public:
  YamlReader(const std::string& source, const SweepVisitor& visit)
      : source_(source), visit_(visit) {}

  void read_document(const Node& root) const {
    if (root.is_null()) return;
    if (root.is_list()) return read_sweeps(root, Sweep(place_of(root)));
    Sweep defaults(place_of(root));
    std::optional<Entry> list;
    for (const Entry& entry : entries_of(root)) {
      if (fold_name(entry.key) == "sweeps") {
        if (list) throw InputError(entry.place, "'sweeps' is given twice");
        list.emplace(entry);
      } else if (!is_remark(entry.key)) {
        reject_near_miss(entry);
        add(defaults, entry, "");
      }
    }
    if (!list) return visit_(std::move(defaults));
    if (!list->value->is_list()) {
      throw InputError(list->place, "'sweeps' must be a list, with '- ' before each sweep");
    }
    read_sweeps(*list->value, defaults);
  }

 private:
  struct Entry {
    std::string key;
    const Node* value;
    Place place;
    std::string rest_of_value{};
  };

  Place place_of(const Node& node) const { return {source_, node.line}; }

  // Any other unknown key gets the nearest key of a sweep.
  static void reject_near_miss(const Entry& entry) {
    const Node& value = *entry.value;
    if (!is_key(entry.key) && value.is_list() && !value.is_blank() && value.items[0].is_map()) {
      throw InputError(entry.place, unknown_name("key", entry.key, {"sweeps"}).what());
    }
  }

  void read_sweeps(const Node& list, const Sweep& defaults) const {
    for (const Node& node : list.items) {
      Sweep sweep(place_of(node));
      for (const Entry& entry : entries_of(node)) add(sweep, entry, "");
      sweep.inherit(defaults);
      visit_(std::move(sweep));
    }
  }

  // The parser neither applies `<<` nor objects to a repeated key.
  std::vector<Entry> entries_of(const Node& map) const {
    if (!map.is_map())
      throw InputError(place_of(map), "expected keys and values, as in 'op: sinc'");
    std::vector<Entry> entries;
    std::vector<const Node*> merged;
    std::set<std::string> keys;
    int open_brackets = 0;
    for (size_t i = 0; i < map.items.size(); i += 2) {
      const std::string key = text_of(map.items[i]);
      const Node& value = map.items[i + 1];
      if (key == "<<" && value.is_list()) {
        for (const Node& other : value.items) merged.push_back(&other);
      } else if (key == "<<") {
        merged.push_back(&value);
      } else if (value.is_null() && open_brackets > 0) {
        // Inside {...}, YAML ends `uniform(-5, 5)` at the comma and takes the rest for a key.
        entries.back().rest_of_value.append(", ").append(key);
        open_brackets += bracket_depth(key);
      } else if (keys.insert(key).second) {
        entries.push_back({key, &value, place_of(map.items[i])});
        open_brackets = bracket_depth(value.text);
      } else {
        throw InputError(place_of(map.items[i]), quote(key) + " is given twice");
      }
    }
    for (const Node* other : merged) {
      for (const Entry& entry : entries_of(*other)) {
        if (keys.insert(entry.key).second) entries.push_back(entry);
      }
    }
    return entries;
  }

  void add(Sweep& sweep, const Entry& entry, const std::string& prefix) const {
    const std::string name = prefix + entry.key;
    const Node& value = *entry.value;
    if (is_remark(name)) return;
    require_decoded(name, entry.place);
    if (value.is_map()) {
      for (const Entry& inner : entries_of(value)) add(sweep, inner, name + ".");
      return;
    }
    require_decoded(value, source_);
    require_decoded(entry.rest_of_value, entry.place);
    const Key key = parse_at(entry.place, [&] { return parse_key(name); });
    std::string text = value.is_list() ? as_typed(value) : "";
    if (value.is_text()) text = value.text + entry.rest_of_value;
    parse_at(entry.place, [&] { settle_commas(key, text, false); });
    if (value.is_list()) {
      sweep.add(key, items_of(value), entry.place);
    } else {
      sweep.add(key, text, entry.place);
    }
  }

  // A flat list with its own spacing.
  static std::string as_typed(const Node& list) {
    std::string text;
    for (const Node& item : list.items) {
      if (!item.is_text()) return "";
      if (!text.empty()) text += item.is_tight ? "," : ", ";
      text += item.text;
    }
    return fmt::format("[{}]", text);
  }

  // Inside [...] too, YAML splits `uniform(-5, 5)` at the comma.
  std::vector<Item> items_of(const Node& list) const {
    std::vector<Item> items;
    items.reserve(list.items.size());
    int open_brackets = 0;
    for (const Node& node : list.items) {
      const std::string text = text_of(node);
      if (open_brackets > 0) {
        items.back().text += ", " + text;
      } else {
        items.push_back({text, place_of(node)});
      }
      open_brackets = std::max(open_brackets + bracket_depth(text), 0);
    }
    return items;
  }

  std::string text_of(const Node& node) const {
    if (node.is_text()) return node.text;
    if (!node.is_list()) throw InputError(place_of(node), "expected a value, or a list of them");
    std::vector<std::string> texts;
    texts.reserve(node.items.size());
    for (const Node& item : node.items) texts.push_back(text_of(item));
    return "[" + join(texts, ", ") + "]";
  }

  const std::string& source_;
  const SweepVisitor& visit_;
};

}  // namespace

void read_yaml_config(const std::string& text, const std::string& source,
                      const SweepVisitor& visit) {
  const YamlReader reader(source, visit);
  for (const Node& document : parse_yaml(text, source)) reader.read_document(document);
}

}  // namespace opgauge
