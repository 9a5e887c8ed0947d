#include "ops/catalogue.h"

#include <algorithm>

#include "base/assets.h"
#include "base/text.h"
#include "ops/definition.h"

namespace opgauge {

Catalogue Catalogue::shipped() {
  Catalogue catalogue;
  for (const auto& [name, text] : assets()) {
    if (!name.ends_with(".yaml")) continue;
    catalogue.load(std::string(text), std::string(name), true);
    // A number before the name only sets the order of the files.
    const std::string_view stem = name.substr(0, name.find('.'));
    for (size_t i = catalogue.groups_.size(); i < catalogue.ops_.size(); ++i)
      catalogue.groups_.emplace(&catalogue.ops_[i], stem.substr(stem.find('-') + 1));
  }
  return catalogue;
}

std::vector<const Op*> Catalogue::load(const std::string& text, const std::string& path,
                                       bool is_shipped) {
  const DefinitionFile file(text, path, is_shipped);
  std::vector<const Op*> declared;
  for (const Node& document : parse_yaml(text, file.source())) {
    for (const MapEntry& top :
         document.is_map() ? file.entries(document) : std::vector<MapEntry>()) {
      if (!is_same_name(top.key, "operators")) continue;
      if (!top.value->is_map())
        throw InputError(top.place, "'operators' maps the name of each operator to its definition");
      for (const MapEntry& entry : file.entries(*top.value))
        std::ranges::copy(define(file, entry, is_shipped), std::back_inserter(declared));
    }
  }
  return declared;
}

std::vector<const Op*> Catalogue::define(const DefinitionFile& file, const MapEntry& entry,
                                         bool is_shipped) {
  if (!entry.value->is_map())
    throw InputError(entry.place, quote(entry.key) + " needs a definition: 'args' and 'dtypes'");
  Op op = read_definition(file, entry, find(entry.key));
  const bool is_new = !op.is_shipped && op.files.empty();
  // A user's definition may take the place of a shipped one, and of nothing else.
  for (const Op* rival : {find(op.name), find(op.symbol)}) {
    if (is_new && rival != nullptr &&
        (is_shipped || !rival->files.empty() || !is_same_name(rival->symbol, op.symbol))) {
      throw InputError(entry.place, quote(op.name) + " is defined twice" +
                                        (rival->files.empty() ? ", once in the catalogue" : ""));
    }
  }
  op.is_shipped |= is_shipped;
  op.is_declared = !is_shipped;
  if (!is_shipped) op.files.push_back(file.path());

  std::vector<const Op*> declared = {&put(op)};
  if (!op.in_place) return declared;
  // To narrow an operator is not to say that the library has its in-place form.
  Op twin = in_place_form(op);
  twin.is_declared &= KeyReader(file, *entry.value).find("in_place") != nullptr;
  const Op& added = put(std::move(twin));
  if (added.is_declared) declared.push_back(&added);
  return declared;
}

const Op& Catalogue::put(Op op) {
  Op*& place = by_folded_name_[fold_name(op.symbol)];
  if (place == nullptr) place = &ops_.emplace_back();
  Op& added = *place = std::move(op);
  by_folded_name_[fold_name(added.name)] = &added;
  return added;
}

std::vector<std::string> Catalogue::symbols() const {
  std::vector<std::string> symbols(ops_.size());
  std::ranges::transform(ops_, symbols.begin(), &Op::symbol);
  return symbols;
}

std::string Catalogue::group_of(const Op& op) const {
  const auto found = groups_.find(&op);
  return found == groups_.end() ? "" : found->second;
}

const Op* Catalogue::find(std::string_view name) const {
  const auto found = by_folded_name_.find(fold_name(name));
  return found == by_folded_name_.end() ? nullptr : found->second;
}

const Op& Catalogue::parse(std::string_view name) const {
  if (const Op* op = find(name)) return *op;
  std::vector<std::string> known = symbols();
  if (!fold_name(name).starts_with("aclnn")) std::ranges::transform(ops_, known.begin(), &Op::name);
  const ParseError error = unknown_name("op", name, known);
  throw ParseError(std::string(error.what()) +
                   (std::string_view(error.what()).ends_with('?') ? " An" : "; an") +
                   " operator of your own needs its definition, by --operators FILE");
}

}  // namespace opgauge
