// This file reads the key `kernels`, which says how TTK's kernels map to the operator.
#include <algorithm>

#include "base/text.h"
#include "ops/definition.h"

namespace opgauge {
namespace {

class KernelReader {
 public:
  KernelReader(const DefinitionFile& file, const MapEntry& item, const Op& op)
      : file_(file), item_(item), op_(op), keys_(file, *item.value) {}

  KernelAlias read() && {
    take_text("name", alias_.name);
    take_text("skip", alias_.skip_reason);
    take_entries("reads", [&](const MapEntry& entry) { alias_.reads[entry.key] = number(entry); });
    take_names("inputs", alias_.inputs, [&](const std::string& name) {
      if (name != kUnusedTensor && name != kAbsentTensor && !alias_.reads.contains(name))
        argument(name);
    });
    take_names("outputs", alias_.outputs, [&](const std::string& name) {
      if (name != kUnusedTensor && !argument(name).is_written())
        throw ParseError(quote(name) + " is not an output");
    });
    take_names("channels", alias_.channels, [&](const std::string& name) { require_tensor(name); });
    take_map("like", alias_.like);
    take_map("attributes", alias_.attributes);
    take_map("when", alias_.when);
    take_map("set", alias_.set);
    take_map("transposed", alias_.transposed);
    keys_.take("if", [&](const MapEntry& entry) { alias_.condition = expression(entry); });
    take_entries("computed", [&](const MapEntry& entry) {
      if (!argument(entry.key).has_value()) throw ParseError(quote(entry.key) + " takes no value");
      alias_.computed.push_back({entry.key, expression(entry)});
    });
    keys_.reject_the_rest();
    for (const auto& attribute : alias_.attributes) argument(attribute.second);
    for (const auto& [name, value] : alias_.set) parse_literal(argument(name), value);
    for (const auto& operand : alias_.transposed) require_tensor(operand.first);
    for (const auto& [name, model] : alias_.like) {
      require_tensor(name);
      require_tensor(model);
    }
    if (alias_.name.empty()) throw InputError(item_.place, "a kernel needs a 'name'");
    return std::move(alias_);
  }

 private:
  const Argument& argument(const std::string& name) const {
    if (const std::optional<size_t> index = op_.find(name)) return op_.arguments[*index];
    throw ParseError("there is no argument " + quote(name));
  }

  void require_tensor(const std::string& name) const {
    if (!argument(name).is_tensor()) throw ParseError(quote(name) + " is not a tensor");
  }

  std::string text_or_list(const MapEntry& entry) const {
    return entry.value->is_list() ? flow_text(*entry.value, file_.source())
                                  : DefinitionFile::text_of(entry);
  }

  Literal number(const MapEntry& entry) const {
    const std::string text = text_or_list(entry);
    return entry.value->is_list() ? array_literal(items_of_array(text))
                                  : Literal{parse_number(text)};
  }

  Formula expression(const MapEntry& entry) const {
    FormulaNames names{.outputs = {"the value"}};
    for (const auto& value : alias_.reads) names.numbers.push_back(value.first);
    for (const Argument& input : op_.arguments) {
      if (!input.is_read() || !input.list.empty()) continue;
      names.numbers.push_back(input.name);
      if (input.is_optional) names.optional.push_back(input.name);
    }
    return parse_formula(text_or_list(entry), names);
  }

  void take_text(const char* key, std::string& text) {
    keys_.take(key, [&](const MapEntry& entry) { text = DefinitionFile::text_of(entry); });
  }

  template <class Check>
  void take_names(const char* key, std::vector<std::string>& names, Check check) {
    keys_.take(key, [&](const MapEntry& list) {
      for (const MapEntry& item : file_.items(list)) check(names.emplace_back(item.value->text));
    });
  }

  template <class Read>
  void take_entries(const char* key, Read read) {
    keys_.take(key, [&](const MapEntry& map) {
      for (const MapEntry& entry : file_.entries(*map.value))
        file_.at(*entry.value, [&] { read(entry); });
    });
  }

  void take_map(const char* key, std::map<std::string, std::string>& map) {
    take_entries(key, [&](const MapEntry& each) { map[each.key] = DefinitionFile::text_of(each); });
  }

  const DefinitionFile& file_;
  const MapEntry& item_;
  const Op& op_;
  KeyReader keys_;
  KernelAlias alias_;
};

}  // namespace

void read_kernels(const DefinitionFile& file, KeyReader& keys, Op& op) {
  keys.take("kernels", [&](const MapEntry& list) {
    for (const MapEntry& item : file.items(list)) {
      op.kernels.push_back(item.value->is_map() ? KernelReader(file, item, op).read()
                                                : KernelAlias{DefinitionFile::text_of(item)});
    }
  });
}

}  // namespace opgauge
