// In a YAML or JSON config, `sweeps` is a list, and any key beside it is a default for every sweep.
#include <fmt/format.h>

#include <algorithm>

#include "base/names.h"
#include "base/text.h"
#include "config/commas.h"
#include "config/config.h"
#include "config/op_selection.h"
#include "formats/yaml.h"

namespace opgauge {
namespace {

class YamlReader {
 public:
  YamlReader(const std::string& source, const Keys& keys, const SweepVisitor& visit)
      : source_(source), keys_(keys), visit_(visit) {}

  void read_document(const Node& root) const {
    if (root.is_null()) return;
    if (root.is_list()) return read_sweeps(root, Sweep(place_of(root)));
    Sweep defaults(place_of(root));
    std::optional<MapEntry> list;
    bool has_known_failures = false;
    for (const MapEntry& entry : map_entries(root, source_)) {
      if (fold_name(entry.key) == "sweeps") {
        if (list) throw InputError(entry.place, "'sweeps' is given twice");
        list.emplace(entry);
      } else if (is_same_name(entry.key, kKnownFailuresKey)) {
        has_known_failures = true;
      } else if (!is_remark(entry.key) && !is_same_name(entry.key, "operators")) {
        parse_at(entry.place, [&] { reject_near_miss(entry); });
        add(defaults, entry, "");
      }
    }
    if (!list && has_known_failures && defaults.axes().empty()) return;
    if (!list) return visit_(std::move(defaults));
    if (!list->value->is_list()) {
      throw InputError(list->place, "'sweeps' must be a list, with '- ' before each sweep");
    }
    read_sweeps(*list->value, defaults);
  }

 private:
  Place place_of(const Node& node) const { return {source_, node.line}; }

  // Any other unknown key gets the nearest key of a sweep.
  void reject_near_miss(const MapEntry& entry) const {
    const Node& value = *entry.value;
    if (keys_.find(entry.key) != nullptr || value.is_blank()) return;
    if (value.is_list() && value.items[0].is_map())
      throw InputError(
          entry.place,
          unknown_name("key", entry.key, {"sweeps", std::string(kKnownFailuresKey)}).what());
    if (value.is_map() && !value["args"].is_null() && !value["dtypes"].is_null())
      throw InputError(entry.place, "a definition goes under the key 'operators'");
    if (value.is_map() && value.items[1].is_map() && !value.items[1]["args"].is_null())
      throw InputError(entry.place, unknown_name("key", entry.key, {"operators"}).what());
  }

  void read_sweeps(const Node& list, const Sweep& defaults) const {
    for (const Node& node : list.items) {
      Sweep sweep(place_of(node));
      for (const MapEntry& entry : map_entries(node, source_)) add(sweep, entry, "");
      sweep.inherit(defaults);
      visit_(std::move(sweep));
    }
  }

  void add(Sweep& sweep, const MapEntry& entry, const std::string& prefix) const {
    const std::string name = prefix + entry.key;
    const Node& value = *entry.value;
    if (is_remark(name)) return;
    require_decoded(name, entry.place);
    if (is_same_name(name, kKnownFailuresKey))
      throw InputError(entry.place, "'known_failures' goes beside 'sweeps', not inside a sweep");
    if (value.is_map()) {
      for (const MapEntry& inner : map_entries(value, source_)) add(sweep, inner, name + ".");
      return;
    }
    require_decoded(value, source_);
    require_decoded(entry.rest_of_value, entry.place);
    const Key& key = parse_key(keys_, name, entry.place, sweep);
    std::string text = value.is_list() ? as_typed(value) : "";
    if (value.is_text()) text = value.text + entry.rest_of_value;
    parse_at(entry.place, [&] { settle_commas(key, text, false); });
    sweep.add(value.is_list() ? make_axis(key, items_of(value), entry.place)
                              : make_axis(key, text, entry.place));
  }

  // This gives a flat list with the spacing that the user typed.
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
      const std::string text = flow_text(node, source_);
      if (open_brackets > 0) {
        items.back().text += ", " + text;
      } else {
        items.push_back({text, place_of(node)});
      }
      open_brackets = std::max(open_brackets + bracket_depth(text), 0);
    }
    return items;
  }

  const std::string& source_;
  const Keys& keys_;
  const SweepVisitor& visit_;
};

}  // namespace

void read_yaml_config(const std::string& text, const std::string& source, const Keys& keys,
                      const SweepVisitor& visit) {
  const YamlReader reader(source, keys, visit);
  for (const Node& document : parse_yaml(text, source)) reader.read_document(document);
}

}  // namespace opgauge
