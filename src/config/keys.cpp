#include "config/keys.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/names.h"
#include "base/text.h"
#include "config/requirements.h"
#include "config/settings_rules.h"

namespace opgauge {
namespace {

using enum Field;
constexpr EnumNames<Field, 6> kFields{"field",
                                      {"value", "dtype", "shape", "layout", "data", "alias"}};
constexpr std::array kAllFields = {kValue, kDtype, kShape, kLayout, kData, kAlias};

// The shape of an output that has inputs follows from theirs.
bool has_field(const Op& op, Target target) {
  const Argument& argument = op.arguments[target.argument];
  switch (target.field) {
    case kValue:
      return !argument.is_tensor();
    case kDtype:
      return argument.has_dtype();
    case kShape:
      return argument.is_read() || target.argument == op.first_tensor();
    case kLayout:
      return argument.is_tensor();
    case kData:
      return argument.is_read();
    case kAlias:
      return argument.role == Role::kOutput && target.argument != op.first_tensor();
  }
  return false;
}

// Besides its own name, an operator's second input answers to `other`.
std::vector<std::string> names_for(const Op& op, Target target) {
  const Argument& argument = op.arguments[target.argument];
  const std::string field = "." + kFields[target.field];
  const bool is_other = target.argument == 1 && argument.is_read();
  return {key_for(op, target), argument.name + field, (is_other ? "other" : argument.name) + field};
}

template <class Visitor>
void for_each_target(const Op& op, Visitor visit) {
  for (size_t argument = 0; argument < op.arguments.size(); ++argument) {
    for (const Field field : kAllFields) {
      if (has_field(op, {argument, field})) visit(Target{argument, field});
    }
  }
}

std::string fold_key(std::string_view text) { return replace_all(fold_name(text), ".", ""); }

std::vector<std::string> general_keys() {
  std::vector<std::string> keys = {"op", "misuse", "copy"};
  std::ranges::copy(SettingsRules::keys(), std::back_inserter(keys));
  std::ranges::copy(Requirements::keys(), std::back_inserter(keys));
  return keys;
}

struct Vocabulary {
  std::unordered_map<std::string, Key> by_folded_name;
  std::vector<std::string> spellings;
  std::map<const Op*, std::map<std::string, Target, std::less<>>> targets;

  void add(const std::string& name) {
    const std::string canonical = replace_all(replace_all(name, ".value", ""), "self.", "");
    for (const std::string& spelling : {name, name + "s"}) {
      const Key key{canonical, spelling.ends_with("shape")};
      if (by_folded_name.emplace(fold_key(spelling), key).second) spellings.push_back(spelling);
    }
  }
};

const Vocabulary& vocabulary() {
  static const Vocabulary all = [] {
    Vocabulary result;
    for (const std::string& key : general_keys()) result.add(key);
    for (const Op& op : all_ops()) {
      for_each_target(op, [&](Target target) {
        for (const std::string& name : names_for(op, target)) {
          result.add(name);
          result.targets[&op][name] = target;
        }
      });
    }
    return result;
  }();
  return all;
}

}  // namespace

bool is_key(std::string_view text) { return vocabulary().by_folded_name.contains(fold_key(text)); }

bool is_remark(std::string_view text) {
  const std::string key = fold_key(text);
  const auto names_it = [&](const std::string& name) { return key == name || key == name + "s"; };
  return text.starts_with("x-") ||
         std::ranges::any_of(std::array{"name", "comment", "note", "remark"}, names_it);
}

Key parse_key(std::string_view text) {
  const auto& keys = vocabulary().by_folded_name;
  if (const auto found = keys.find(fold_key(text)); found != keys.end()) return found->second;
  if (fold_key(text).ends_with("strides") || fold_key(text).ends_with("offset")) {
    throw ParseError("unknown key " + quote(text) + "; did you mean 'layout: strides(8, 1)+4'?");
  }
  if (fold_key(text).ends_with("tol"))
    throw ParseError("unknown key " + quote(text) + "; did you mean 'tolerance: rtol(X)+atol(Y)'?");
  for (const char* flag : {"backend", "device", "threads", "contract", "format", "filter"}) {
    if (fold_key(text) == flag)
      throw ParseError(quote(text) + " is not a key; use the flag --" + flag);
  }
  throw unknown_name("key", text, vocabulary().spellings);
}

bool is_general_key(std::string_view name) {
  static const std::vector<std::string> keys = general_keys();
  return std::ranges::find(keys, name) != keys.end();
}

std::optional<Target> resolve_key(const Op& op, std::string_view name) {
  const auto& targets = vocabulary().targets.at(&op);
  const auto found = targets.find(name);
  return found == targets.end() ? std::nullopt : std::optional(found->second);
}

std::string key_for(const Op& op, Target target) {
  if (target.argument == op.first_tensor()) return kFields[target.field];
  const std::string& name = op.arguments[target.argument].name;
  return target.field == kValue ? name : name + "." + kFields[target.field];
}

}  // namespace opgauge
