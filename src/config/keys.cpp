#include "config/keys.h"

#include <algorithm>
#include <set>
#include <span>

#include "base/text.h"
#include "config/requirements.h"
#include "config/settings_rules.h"

namespace opgauge {
namespace {

using enum Field;

constexpr EnumNames<Field, 7> kFields{
    "field", {"value", "dtype", "shape", "layout", "data", "alias", "expected"}};

bool has_field(const Op& op, Target target) {
  const Argument& argument = op.arguments[target.argument];
  switch (target.field) {
    case kValue:
      return !argument.is_tensor() || argument.is_optional || argument.starts_a_list();
    case kDtype:
      return argument.has_dtype();
    case kShape:
      return takes_a_shape(op, target.argument);
    case kLayout:
      return argument.is_tensor();
    case kData:
      return argument.is_read();
    case kAlias:
      return argument.role == Role::kOutput && target.argument != op.first_tensor;
    case kExpected:
      return argument.is_written();
  }
  return false;
}

// The first tensor also answers to `self` and the next input to `other`, if those names are free.
std::vector<std::string> names_of_argument(const Op& op, size_t index) {
  std::vector<std::string> names = {op.arguments[index].name};
  const std::string nickname = index == op.first_tensor ? "self" : "other";
  const bool is_free = std::ranges::count(op.arguments, nickname, &Argument::name) == 0;
  if (is_free && (index == op.first_tensor || index == op.other_operand)) names.push_back(nickname);
  return names;
}

std::vector<std::string> spellings_of(const Op& op, Target target) {
  std::vector<std::string> spellings = {key_for(op, target)};
  for (const std::string& name : names_of_argument(op, target.argument)) {
    spellings.push_back(name + "." + kFields[target.field]);
  }
  spellings.push_back("args." +
                      (target.field == kValue ? op.arguments[target.argument].name : spellings[1]));
  const auto first_output = std::ranges::find_if(op.arguments, &Argument::is_written);
  if (target.field == kExpected && &*first_output == &op.arguments[target.argument])
    spellings.push_back(kFields[kExpected]);
  return spellings;
}

std::string fold_key(std::string_view text) { return replace_all(fold_name(text), ".", ""); }

std::vector<std::string> general_keys() {
  std::vector<std::string> keys = {"op", "misuse", "copy", "battery"};
  std::ranges::copy(SettingsRules::keys(), std::back_inserter(keys));
  std::ranges::copy(Requirements::keys(), std::back_inserter(keys));
  return keys;
}

// An argument called `out_dtype` would be taken for the key `out.dtype`, so it is reserved too.
bool is_reserved(const std::string& argument_name) {
  static const std::vector<std::string> general = general_keys();
  std::string name = fold_key(argument_name);
  if (name.ends_with('s')) name.pop_back();
  const auto stem = [](std::string_view key) {
    return key.substr(0, key.size() - (key.ends_with('s') ? 1 : 0));
  };
  return name == "sweep" || is_remark(name) || std::ranges::count(general, name, stem) > 0 ||
         std::ranges::any_of(std::span(kFields.names).subspan(1),
                             [&](std::string_view field) { return name.ends_with(stem(field)); });
}

}  // namespace

std::optional<Target> Key::target_in(const Op& op) const {
  const auto found = targets.find(&op);
  return found == targets.end() ? std::nullopt : std::optional(found->second);
}

Keys::Keys(const Catalogue& catalogue) : catalogue_(catalogue) {
  for (const std::string& name : general_keys()) {
    for (const std::string& spelling : {name, name + "s"}) add(spelling) = {name, true};
  }
  // An argument that is called `dims` comes before the plural of an argument that is called `dim`.
  for (const Op& op : catalogue.ops()) {
    for (const bool as_plurals : {false, true}) add_arguments(op, as_plurals);
  }
  std::map<std::map<const Op*, Target>, std::string> names;
  for (const std::string& spelling : spellings_) {
    Key& key = add(spelling);
    if (!key.is_general) key.name = names.try_emplace(key.targets, spelling).first->second;
  }
}

Key& Keys::add(const std::string& spelling) {
  const auto [entry, is_new] = by_folded_name_.try_emplace(fold_key(spelling));
  if (is_new) spellings_.push_back(spelling);
  return entry->second;
}

void Keys::add_arguments(const Op& op, bool as_plurals) {
  for (size_t argument = 0; argument < op.arguments.size(); ++argument) {
    for (const Field field : {kValue, kDtype, kShape, kLayout, kData, kAlias, kExpected}) {
      if (!has_field(op, {argument, field})) continue;
      for (const std::string& spelling : spellings_of(op, {argument, field})) {
        Key& key = add(as_plurals ? spelling + "s" : spelling);
        if (!key.targets.try_emplace(&op, Target{argument, field}).second) continue;
        key.takes_shapes |= field == kShape;
        key.takes_one_shape |= field == kShape && !as_plurals;
        key.takes_sizes |= field == kShape || op.arguments[argument].is_size();
        key.takes_arrays |= field == kValue && op.arguments[argument].is_array();
      }
    }
  }
}

const Key* Keys::find(std::string_view text) const {
  const auto found = by_folded_name_.find(fold_key(text));
  return found == by_folded_name_.end() ? nullptr : &found->second;
}

const Key& Keys::parse(std::string_view text) const {
  if (const Key* key = find(text)) return *key;
  const std::string folded = fold_key(text);
  if (folded.ends_with("strides") || folded.ends_with("offset")) {
    throw ParseError("unknown key " + quote(text) + "; did you mean 'layout: strides(8, 1)+4'?");
  }
  if (folded.ends_with("tol")) throw ParseError(advice_on_tolerance(text));
  for (const char* flag : {"backend", "device", "threads", "contract", "format", "filter"}) {
    if (folded == flag) throw ParseError(quote(text) + " is not a key; use the flag --" + flag);
  }
  throw unknown_name("key", text, spellings_);
}

std::vector<std::string> Keys::names() const {
  std::set<std::string> names;
  for (const auto& [folded, key] : by_folded_name_) names.insert(key.name);
  return {names.begin(), names.end()};
}

std::string advice_on_tolerance(std::string_view key) {
  return "unknown key " + quote(key) + "; did you mean 'tolerance: rtol(X)+atol(Y)'?";
}

std::string key_for(const Op& op, Target target) {
  if (target.argument == op.first_tensor && target.field != kValue && target.field != kExpected)
    return kFields[target.field];
  const std::string& name = op.arguments[target.argument].name;
  if (target.field != kValue) return name + "." + kFields[target.field];
  return is_reserved(name) ? "args." + name : name;
}

std::optional<size_t> find_input(const Op& op, std::string_view name) {
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    const auto is_it = [&](const std::string& known) { return lower(known) == lower(name); };
    if (op.arguments[i].is_read() && std::ranges::any_of(names_of_argument(op, i), is_it)) return i;
  }
  return std::nullopt;
}

}  // namespace opgauge
