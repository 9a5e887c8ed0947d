// A YAML or JSON config: `sweeps` is a list, and any key beside it is a default for every sweep.
#include <fmt/core.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <set>

#include "base/names.h"
#include "base/text.h"
#include "sweep/commas.h"
#include "sweep/config.h"
#include "sweep/keys.h"

namespace opgauge {
namespace {

// Aliases can make a short file enormous, or endless.
constexpr size_t kMaxExpandedBytes = 32 << 20;
constexpr size_t kBytesPerNode = 64;
constexpr int kMaxDepth = 16;

class YamlReader {
 public:
  explicit YamlReader(std::string source) : source_(std::move(source)) {}

  void read_document(const YAML::Node& root, std::vector<Sweep>& sweeps) {
    if (root.IsNull()) return;
    if (root.IsSequence()) return read_sweeps(root, Sweep(place_of(root)), sweeps);
    Sweep defaults(place_of(root));
    std::optional<Entry> list;
    for (const Entry& entry : entries_of(root, 0)) {
      if (fold_name(entry.key) == "sweeps") {
        if (list) throw InputError(entry.place, "'sweeps' is given twice");
        list.emplace(entry);
      } else if (!is_remark(entry.key)) {
        reject_near_miss(entry);
        add(defaults, entry, "", 0);
      }
    }
    if (!list) return sweeps.push_back(defaults);
    if (!list->value.IsSequence()) {
      throw InputError(list->place, "'sweeps' must be a list, with '- ' before each sweep");
    }
    read_sweeps(list->value, defaults, sweeps);
  }

 private:
  struct Entry {
    std::string key;
    YAML::Node value;
    Place place;
  };

  Place place_of(const YAML::Node& node) const { return {source_, node.Mark().line + 1}; }

  void account_for(const YAML::Node& node, int depth) {
    expanded_bytes_ += kBytesPerNode + (node.IsScalar() ? node.Scalar().size() : 0);
    if (depth > kMaxDepth) throw InputError(place_of(node), "this is nested over 16 levels deep");
    if (expanded_bytes_ > kMaxExpandedBytes) {
      throw InputError(place_of(node), "with its aliases expanded, the file is over 32 MiB");
    }
  }

  // Any other unknown key gets the nearest key of a sweep.
  static void reject_near_miss(const Entry& entry) {
    if (!is_key(entry.key) && entry.value.IsSequence() && entry.value[0].IsMap()) {
      throw InputError(entry.place, unknown_name("key", entry.key, {"sweeps"}).what());
    }
  }

  void read_sweeps(const YAML::Node& list, const Sweep& defaults, std::vector<Sweep>& sweeps) {
    for (const YAML::Node& node : list) {
      Sweep& sweep = sweeps.emplace_back(place_of(node));
      for (const Entry& entry : entries_of(node, 0)) add(sweep, entry, "", 0);
      sweep.inherit(defaults);
    }
  }

  // yaml-cpp neither applies `<<` nor objects to a repeated key.
  std::vector<Entry> entries_of(const YAML::Node& map, int depth) {
    if (!map.IsMap()) throw InputError(place_of(map), "expected keys and values, as in 'op: sinc'");
    std::vector<Entry> entries;
    std::vector<YAML::Node> merged;
    std::set<std::string> keys;
    for (const auto& pair : map) {
      const std::string key = text_of(pair.first, depth + 1);
      if (key == "<<" && pair.second.IsSequence()) {
        for (const YAML::Node& other : pair.second) merged.push_back(other);
      } else if (key == "<<") {
        merged.push_back(pair.second);
      } else if (pair.second.IsNull() && !entries.empty() && is_cut_short(entries.back().value)) {
        // Inside {...}, YAML ends `uniform(-5, 5)` at the comma and takes the rest for a key.
        entries.back().value.reset(YAML::Node(entries.back().value.Scalar() + ", " + key));
      } else if (keys.insert(key).second) {
        entries.push_back({key, pair.second, place_of(pair.first)});
      } else {
        throw InputError(place_of(pair.first), quote(key) + " is given twice");
      }
    }
    for (const YAML::Node& other : merged) {
      for (const Entry& entry : entries_of(other, depth + 1)) {
        if (keys.insert(entry.key).second) entries.push_back(entry);
      }
    }
    return entries;
  }

  static bool is_cut_short(const YAML::Node& node) {
    return node.IsScalar() && bracket_depth(node.Scalar()) > 0;
  }

  void add(Sweep& sweep, const Entry& entry, const std::string& prefix, int depth) {
    const std::string key = prefix + entry.key;
    if (is_remark(key)) return;
    const auto reject_ambiguous_commas = [&](const std::string& text) {
      parse_at(entry.place, [&] { settle_commas(parse_key(key), text, false); });
    };
    if (entry.value.IsMap()) {
      for (const Entry& inner : entries_of(entry.value, depth))
        add(sweep, inner, key + ".", depth + 1);
    } else if (entry.value.IsSequence()) {
      std::vector<Item> items = items_of(entry.value, depth);
      reject_ambiguous_commas(as_typed(entry.value));
      sweep.add(key, std::move(items), entry.place);
    } else {
      const std::string text = entry.value.IsNull() ? "" : text_of(entry.value, depth);
      reject_ambiguous_commas(text);
      sweep.add(key, text, entry.place);
    }
  }

  // A flat list with its own spacing, which the parser keeps only in the items' positions.
  static std::string as_typed(const YAML::Node& list) {
    std::string text;
    int next_position = -1;
    for (const YAML::Node& item : list) {
      if (!item.IsScalar()) return "";
      if (!text.empty()) text += item.Mark().pos == next_position ? "," : ", ";
      text += item.Scalar();
      next_position = item.Mark().pos + static_cast<int>(item.Scalar().size()) + 1;
    }
    return fmt::format("[{}]", text);
  }

  // Inside [...] too, YAML splits `uniform(-5, 5)` at the comma.
  std::vector<Item> items_of(const YAML::Node& list, int depth) {
    std::vector<Item> items;
    int open_brackets = 0;
    for (const YAML::Node& node : list) {
      const std::string text = text_of(node, depth + 1);
      if (open_brackets > 0) {
        items.back().text += ", " + text;
      } else {
        items.push_back({text, place_of(node)});
      }
      open_brackets = std::max(open_brackets + bracket_depth(text), 0);
    }
    return items;
  }

  // Always the text as written: yaml-cpp would read the shape 0x4 as the number 4.
  std::string text_of(const YAML::Node& node, int depth) {
    account_for(node, depth);
    if (node.IsScalar()) return node.Scalar();
    if (!node.IsSequence()) throw InputError(place_of(node), "expected a value, or a list of them");
    std::vector<std::string> texts;
    for (const YAML::Node& item : node) texts.push_back(text_of(item, depth + 1));
    return "[" + join(texts, ", ") + "]";
  }

  std::string source_;
  size_t expanded_bytes_ = 0;
};

}  // namespace

std::vector<Sweep> read_yaml_config(const std::string& text, const std::string& source) {
  try {
    std::vector<Sweep> sweeps;
    YamlReader reader(source);
    for (const YAML::Node& document : YAML::LoadAll(text)) reader.read_document(document, sweeps);
    return sweeps;
  } catch (const YAML::DeepRecursion& error) {
    throw InputError({source, error.mark.line + 1}, "this is nested too deeply");
  } catch (const YAML::Exception& error) {
    const char* hint =
        text.find("\n\t") != std::string::npos ? "; indent with spaces, not tabs" : "";
    throw InputError({source, error.mark.line + 1},
                     "not valid YAML: " + printable(error.msg) + hint);
  }
}

}  // namespace opgauge
