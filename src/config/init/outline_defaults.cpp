// This file gives each argument that is no tensor its default.
#include <algorithm>

#include "base/text.h"
#include "config/init/outline.h"
#include "ops/literal.h"

namespace opgauge {
namespace {

// The result reads as in a definition. This and the next function throw ParseError.
std::string default_number(const std::string& kind, std::string text) {
  // C++ may write 1'000, 1e-5f or 3ULL.
  std::erase(text, '\'');
  if (text.find_first_of("0123456789") != std::string::npos) {
    const bool is_hex = lower(text).find("0x") != std::string::npos;
    text.erase(text.find_last_not_of(is_hex ? "uUlL" : "uUlLfF") + 1);
  }
  const Number value = parse_number(text);
  if (is_dtype(kind) && is_integral(parse_dtype(kind)) && !holds(parse_dtype(kind), value))
    throw ParseError("out of range");
  if (kind == "bool") return value != 0 ? "true" : "false";
  return format_number(value);
}

std::string default_text(const std::string& kind, const std::string& text) {
  if (kind == "string") return parse_literal({kind, Role::kString}, escape_string(text)).text;
  if (kind == "dtype") return parse_literal({kind, Role::kDtype}, trim(text)).text;
  if (kind == "scalar" || is_dtype(kind)) return default_number(kind, std::string(trim(text)));
  const std::string item_kind = kind == "ints" ? "int64" : kind == "bools" ? "bool" : "double";
  std::vector<std::string> items = split_list(replace_all(replace_all(text, "{", "["), "}", "]"));
  if (items.size() > kMostItems) throw ParseError("too long");
  for (std::string& item : items) item = default_number(item_kind, item);
  return items.empty() ? "empty" : join(items, ":");
}

std::string guessed_default(const OutlineArgument& argument, const Outline& outline) {
  const std::string& kind = argument.kind;
  const std::string word = words_of_name(argument.name).back();
  const auto is_one_of = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
  };
  if (argument.is_optional && kind != "scalar") return "none";
  if (kind == "string") return escape_string("");
  if (kind == "dtype") return "same";
  if (kind == "bool") return "false";
  if (kind == "bools") {
    // An array of bools mostly says which outputs are wanted.
    const auto outputs =
        std::ranges::count(outline.arguments, Role::kOutput, &OutlineArgument::role);
    return join(std::vector<std::string>(std::max<ptrdiff_t>(outputs, 1), "true"), ":");
  }
  const bool is_whole = kind.starts_with("int") || kind.starts_with("uint");
  if (!is_whole) return is_one_of({"eps", "epsilon"}) ? "1e-5" : "1";
  if (kind.starts_with("int") && is_one_of({"dim", "dims", "axis", "axes"})) return "-1";
  return is_one_of({"mode", "type"}) ? "0" : "1";
}

std::optional<std::string> default_in(const OpInfo& info, const OutlineArgument& argument) {
  const auto found = std::ranges::find_if(info.attributes, [&](const InfoAttribute& attribute) {
    return is_same_name(attribute.name, argument.name) ||
           is_same_name(attribute.name + "Optional", argument.name);
  });
  return found == info.attributes.end() ? std::nullopt : found->default_value;
}

std::optional<std::string> default_in(const CParameter& parameter) {
  const std::optional<std::string>& text = parameter.initializer;
  if (!text || parameter.kind != "string") return text;
  // Only a plain literal is text as it stands. Anything else is a name or has escapes.
  const bool is_plain =
      text->starts_with('"') && text->find_first_of("\"\\", 1) == text->size() - 1;
  return is_plain ? std::optional(text->substr(1, text->size() - 2)) : std::nullopt;
}

}  // namespace

void choose_defaults(const HeaderEntry& entry, const std::optional<OpInfo>& info,
                     Outline& outline) {
  for (size_t i = 0; i < outline.arguments.size(); ++i) {
    OutlineArgument& argument = outline.arguments[i];
    const CParameter& parameter = entry.parameters[i];
    const bool is_null = argument.is_pointer() &&
                         (parameter.initializer == "nullptr" || parameter.initializer == "NULL");
    // In C++ a default forces one on each later parameter, so that of an output means nothing.
    argument.is_optional |= is_null && argument.role != Role::kOutput;
    if (parameter.is_tensor()) continue;

    std::optional<std::string> given = info ? default_in(*info, argument) : std::nullopt;
    if (!given && is_null) {
      argument.default_value = "none";
      continue;
    }
    if (!given) given = default_in(parameter);
    try {
      if (given) argument.default_value = default_text(argument.kind, *given);
      // In an optional string, the word would stand for a null pointer.
      if (lower(argument.default_value) == "none") argument.is_optional = false;
    } catch (const ParseError&) {
      argument.guesses.push_back("the default, since " + quote(*given) + " cannot be written");
    }
    if (!given) argument.guesses.emplace_back("the default, since none is given");
    if (argument.default_value.empty()) argument.default_value = guessed_default(argument, outline);
  }
}

}  // namespace opgauge
