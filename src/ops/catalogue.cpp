#include "ops/catalogue.h"

#include <algorithm>
#include <cctype>
#include <cstdint>

#include "base/assets.h"
#include "base/hash.h"
#include "base/text.h"
#include "formats/yaml.h"
#include "ops/contract.h"
#include "ops/family_rules.h"

namespace opgauge {

namespace {

// The hash covers the values with their aliases expanded, so comments and spacing do not count.
uint64_t hash_node(uint64_t hash, const Node& node) {
  hash = hash_text(random_word(hash, node.items.size()), node.text);
  for (const Node& item : node.items) hash = hash_node(hash, item);
  return hash;
}

std::string snake_case(const std::string& name) {
  std::string snake;
  for (const unsigned char c : name) {
    if (std::isupper(c) != 0 && !snake.empty()) snake += '_';
    snake += lower(static_cast<char>(c));
  }
  return snake;
}

// The text reads KIND, or KIND = DEFAULT.
Argument read_argument(const std::string& name, const std::string& text) {
  constexpr EnumNames<Role, 5> kRoles{"kind", {"tensor", "inout", "output", "scalar", "count"}};
  const std::vector<std::string> parts = split(text, "=");
  if (parts.size() > 2) throw ParseError(quote(text) + " must read KIND or KIND = DEFAULT");
  Argument argument{name, Role::kValue};
  if (parts.size() == 2) argument.default_value = parse_number(parts[1]);
  if (!is_dtype(parts[0])) {
    argument.role = kRoles.parse(parts[0]);
    return argument;
  }
  argument.c_type = parse_dtype(parts[0]);
  if (!is_integral(argument.c_type) && !contains({DType::kFp32, DType::kFp64}, argument.c_type)) {
    throw ParseError("C cannot pass " + quote(parts[0]) + " by value");
  }
  return argument;
}

DTypes read_dtypes(const Node& node) {
  if (node.text == "all") return all_dtypes();
  DTypes dtypes;
  for (const Node& item : node.as_list()) dtypes.push_back(parse_dtype(item.as_text()));
  return dtypes;
}

void find_main_arguments(Op& op) {
  const auto find = [&](auto matches) -> std::optional<size_t> {
    const auto found = std::ranges::find_if(op.arguments, matches);
    return found == op.arguments.end() ? std::nullopt : std::optional(found - op.arguments.begin());
  };
  const auto self = find([](const Argument& a) { return a.is_read() && a.name == "self"; });
  op.first_tensor =
      self.value_or(find(&Argument::is_read).value_or(find(&Argument::is_written).value()));
  const auto is_not_first = [&](const Argument& a) { return &a != &op.arguments[op.first_tensor]; };
  op.other_operand = find(
      [&](const Argument& a) { return a.name == "other" && a.has_dtype() && is_not_first(a); });
  if (!op.other_operand)
    op.other_operand = find([&](const Argument& a) { return a.is_read() && is_not_first(a); });
}

// This reads one entry under `operators`, into the operator and any in-place form of it.
class DefinitionReader {
 public:
  DefinitionReader(const MapEntry& definition, const std::string& source)
      : source_(source),
        place_(definition.place),
        entries_(map_entries(*definition.value, source)) {
    op_ = {snake_case(definition.key), "aclnn" + definition.key};
    for (const MapEntry& entry : entries_) {
      op_.definition_hash += hash_node(hash_text(0, entry.key), *entry.value);
    }
  }

  std::vector<Op> read() && {
    take("name", [&](const Node& node) { op_.name = node.as_text(); });
    take("kernel", [&](const Node& node) { op_.kernel_name = node.as_text(); });
    take("family", [&](const Node& node) { op_.family = kFamilyNames.parse(node.text); });
    take("relation", [&](const Node& node) { op_.relation = kRelationNames.parse(node.text); });
    take("exact", [&](const Node& node) { op_.is_exact = parse_number(node.text) != 0; });
    take("ties", [&](const Node& node) { op_.needs_ties = parse_number(node.text) != 0; });
    read_arguments();
    read_contracts();
    std::vector<Op> ops = {op_};
    take("in_place", [&](const Node& node) {
      if (node.is_list() || parse_number(node.text) != 0) ops.push_back(in_place_form(node));
    });
    for (const MapEntry& entry : entries_) {
      if (std::ranges::count(keys_, entry.key) > 0) continue;
      throw InputError(entry.place, unknown_name("key", entry.key, keys_).what());
    }
    return ops;
  }

 private:
  template <class Read>
  void take(const char* key, Read read_value) {
    keys_.emplace_back(key);
    for (const MapEntry& entry : entries_) {
      if (entry.key != key) continue;
      parse_at(entry.place, [&] { read_value(*entry.value); });
    }
  }

  Argument& argument(const std::string& name) {
    const auto found = std::ranges::find(op_.arguments, name, &Argument::name);
    if (found == op_.arguments.end()) throw ParseError("there is no argument " + quote(name));
    return *found;
  }

  void read_arguments() {
    std::vector<std::string> names;
    take("args", [&](const Node& node) {
      for (const MapEntry& entry : map_entries(node, source_)) {
        const auto is_alike = [&](const Argument& a) { return is_same_name(a.name, entry.key); };
        if (std::ranges::any_of(op_.arguments, is_alike))
          throw ParseError("keys cannot tell " + quote(entry.key) + " from an earlier argument");
        names.push_back(entry.key);
        op_.arguments.push_back(read_argument(entry.key, entry.value->as_text()));
      }
    });
    // An argument that the map leaves out takes the dtypes of the map's first entry.
    take("dtypes", [&](const Node& node) {
      const DTypes usual = read_dtypes(node.is_map() && !node.is_blank() ? node.items[1] : node);
      for (Argument& each : op_.arguments) each.dtypes = each.has_dtype() ? usual : DTypes{};
      if (!node.is_map()) return;
      for (const MapEntry& entry : map_entries(node, source_)) {
        argument(entry.key).dtypes = read_dtypes(*entry.value);
      }
    });
    take("default_dtypes", [&](const Node& node) {
      for (const MapEntry& entry : map_entries(node, source_)) {
        argument(entry.key).default_dtype = kDtypeRuleNames.parse(entry.value->text);
      }
    });
    const auto is_output = [](const Argument& a) { return a.is_written() && !a.dtypes.empty(); };
    if (std::ranges::none_of(op_.arguments, is_output)) {
      throw InputError(place_, op_.name + " needs 'args' with an output, and 'dtypes'");
    }
    if (const char* wanted = rules_of(op_.family).arguments;
        wanted != nullptr && join(names, " ") != wanted) {
      throw InputError(place_, "the arguments of this family must be " + quote(wanted));
    }
    find_main_arguments(op_);
  }

  void read_contracts() {
    DTypes all_lack;
    DTypes older_lack = {DType::kBf16};
    take("lacks", [&](const Node& node) { all_lack = read_dtypes(node); });
    take("older_products_lack",
         [&](const Node& node) { older_lack = older_lack + read_dtypes(node); });
    take("products", [&](const Node& node) {
      for (const Node& name : node.as_list()) {
        const Product product = kContractNames.parse(name.text);
        op_.support.push_back({product, is_before_a2(product) ? all_lack + older_lack : all_lack});
      }
    });
    for (const bool may_accept : {true, false}) {
      take(may_accept ? "may_accept" : "may_misreport", [&](const Node& node) {
        for (const Node& glob : node.as_list())
          op_.known_deviations.push_back({glob.as_text(), may_accept});
      });
    }
  }

  // The in-place form writes over the first tensor. A list narrows the dtypes of that tensor.
  Op in_place_form(const Node& dtypes) const {
    Op op = op_;
    op.name = "inplace_" + op.name;
    op.symbol.insert(std::string_view("aclnn").size(), "Inplace");
    op.kernel_name.clear();
    Argument& input = op.arguments[op.first_tensor];
    const auto output = std::ranges::find(op.arguments, Role::kOutput, &Argument::role);
    if (input.role != Role::kInput || output == op.arguments.end())
      throw ParseError("there is no input for an output to write over");
    input.role = Role::kInPlace;
    if (dtypes.is_list()) input.dtypes = read_dtypes(dtypes);
    op.arguments.erase(output);
    find_main_arguments(op);
    return op;
  }

  const std::string& source_;
  Place place_;
  std::vector<MapEntry> entries_;
  std::vector<std::string> keys_;
  Op op_;
};

}  // namespace

Catalogue Catalogue::shipped() {
  Catalogue catalogue;
  for (const auto& [name, text] : assets()) {
    if (name.ends_with(".yaml")) catalogue.load(std::string(text), std::string(name));
  }
  return catalogue;
}

void Catalogue::load(const std::string& text, const std::string& source) {
  for (const Node& document : parse_yaml(text, source)) {
    for (const MapEntry& entry : map_entries(document["operators"], source)) {
      for (Op& op : DefinitionReader(entry, source).read()) {
        if (find(op.name) != nullptr || find(op.symbol) != nullptr) {
          throw InputError(entry.place, quote(op.name) + " is defined twice");
        }
        const Op& added = ops_.emplace_back(std::move(op));
        by_folded_name_[fold_name(added.name)] = by_folded_name_[fold_name(added.symbol)] = &added;
      }
    }
  }
}

std::vector<std::string> Catalogue::symbols() const {
  std::vector<std::string> symbols(ops_.size());
  std::ranges::transform(ops_, symbols.begin(), &Op::symbol);
  return symbols;
}

const Op* Catalogue::find(std::string_view name) const {
  const auto found = by_folded_name_.find(fold_name(name));
  return found == by_folded_name_.end() ? nullptr : found->second;
}

const Op& Catalogue::parse(std::string_view name) const {
  if (const Op* op = find(name)) return *op;
  std::vector<std::string> known = symbols();
  if (!fold_name(name).starts_with("aclnn")) std::ranges::transform(ops_, known.begin(), &Op::name);
  throw unknown_name("op", name, known);
}

}  // namespace opgauge
