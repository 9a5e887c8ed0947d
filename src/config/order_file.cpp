#include "config/order_file.h"

#include <set>

#include "base/numbers.h"
#include "base/text.h"
#include "formats/yaml.h"
#include "model/floors.h"

namespace opgauge {
namespace {

double parse_limit(Limit limit, const std::string& text) {
  if (limit == Limit::kMemory) return parse_bytes(text);
  if (limit < Limit::kMemory) return double(parse_integer(text, limit == Limit::kMaxSkips ? 0 : 1));
  return parse_floor(text);
}

class OrderReader {
 public:
  explicit OrderReader(std::string source) : source_(std::move(source)) {}

  // A key of `require` may also stand beside it, since no other key has such a name.
  void read(const Node& map) {
    for (const MapEntry& entry : map_entries(map, source_)) {
      if (is_remark(entry.key) && !is_same_name(entry.key, "name")) continue;
      require_decoded(entry.key, entry.place);
      if (is_same_name(entry.key, "require")) {
        read(*entry.value);
      } else {
        parse_at(entry.place, [&] { set(entry); });
      }
    }
  }

  Order order;

 private:
  static std::string key_of(const MapEntry& entry) {
    std::vector<std::string> known = {"name", "command", "require", "soc"};
    known.insert(known.end(), kLimitNames.names.begin(), kLimitNames.names.end());
    const std::string name = replace_all(lower(entry.key), "require.", "");
    for (const std::string& key : known) {
      if (is_same_name(key, name)) return key;
    }
    if (is_same_name(name, "sweeps") || is_same_name(name, "op"))
      throw ParseError("an order has no sweeps; give those to 'opgauge run'");
    throw unknown_name("key", entry.key, known);
  }

  void set(const MapEntry& entry) {
    const std::string key = key_of(entry);
    const Node& value = *entry.value;
    if (!seen_.insert(key).second) throw ParseError(quote(key) + " is given twice");
    if (key == "name") {
      order.name = value.is_blank() ? "" : printable(value.as_text());
      return;
    }
    if (value.is_blank()) throw ParseError(quote(key) + " has no value");
    require_decoded(value, source_);
    if (key == "command") {
      order.command = value.as_text();
    } else if (key == "soc") {
      for (const Node& item : value.as_list())
        std::ranges::copy(split_list(item.as_text()), std::back_inserter(order.socs));
    } else {
      order.limits[key] = parse_limit(kLimitNames.parse(key), plain_punctuation(value.as_text()));
    }
  }

  std::string source_;
  std::set<std::string> seen_;
};

}  // namespace

Order load_order(const std::string& path, const Encoding& encoding) {
  constexpr size_t kMaxOrderBytes = 1 << 20;
  const std::string source = source_name(path);
  OrderReader reader(source);
  for (const Node& document : parse_yaml(read_text_file(path, kMaxOrderBytes, encoding), source)) {
    if (!document.is_null()) reader.read(document);
  }
  Order& order = reader.order;
  if (order.socs.empty() && order.limits.empty() && order.command.empty())
    throw InputError({source, 1}, "the order asks for nothing; it needs 'require' or 'command'");
  order.path = path;
  return order;
}

}  // namespace opgauge
