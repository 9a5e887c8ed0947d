#include "config/init/header.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "base/text.h"
#include "config/init/c_tokens.h"
#include "formats/encoding.h"
#include "formula/tokens.h"

namespace opgauge {
namespace {

using CTokens = std::span<const CToken>;

// A type is spelled with single spaces, and without qualifiers or a needless `int`.
const std::map<std::string, std::string>& kinds_of_types() {
  // clang-format off
  static const std::map<std::string, std::string> kinds = {
      {"aclTensor *", "tensor"}, {"aclTensorList *", "tensors"},
      {"aclScalar *", "scalar"}, {"aclScalarList *", "scalars"},
      {"aclIntArray *", "ints"}, {"aclFloatArray *", "floats"}, {"aclBoolArray *", "bools"},
      {"aclDataType", "dtype"}, {"aclFormat", "int32"}, {"char *", "string"},
      {"bool", "bool"}, {"_Bool", "bool"}, {"float", "float"}, {"double", "double"},
      {"int8_t", "int8"}, {"signed char", "int8"}, {"char", "int8"},
      {"uint8_t", "uint8"}, {"unsigned char", "uint8"},
      {"int16_t", "int16"}, {"short", "int16"},
      {"uint16_t", "uint16"}, {"unsigned short", "uint16"},
      {"int32_t", "int32"}, {"int", "int32"}, {"signed", "int32"},
      {"uint32_t", "uint32"}, {"unsigned", "uint32"},
      {"int64_t", "int64"}, {"long", "int64"}, {"long long", "int64"},
      {"ssize_t", "int64"}, {"ptrdiff_t", "int64"},
      {"uint64_t", "uint64"}, {"unsigned long", "uint64"}, {"unsigned long long", "uint64"},
      {"size_t", "uint64"}};
  // clang-format on
  return kinds;
}

int nesting_step(const CToken& token) {
  if (token.text == "(" || token.text == "[" || token.text == "{") return 1;
  return token.text == ")" || token.text == "]" || token.text == "}" ? -1 : 0;
}

// The tokens start with a bracket. This gives the index of its partner, or else their count.
size_t closing_bracket(CTokens tokens) {
  int depth = 0;
  const auto closes = [&](const CToken& token) { return (depth += nesting_step(token)) <= 0; };
  return std::ranges::find_if(tokens, closes) - tokens.begin();
}

std::vector<CTokens> split_parameters(CTokens tokens) {
  std::vector<CTokens> parts;
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    depth += nesting_step(tokens[i]);
    if (depth > 0 || tokens[i].text != ",") continue;
    parts.push_back(tokens.subspan(start, i - start));
    start = i + 1;
  }
  parts.push_back(tokens.subspan(start));
  return parts;
}

std::string spelling_of(CTokens tokens, std::string_view separator) {
  std::vector<std::string> words(tokens.size());
  std::ranges::transform(tokens, words.begin(), &CToken::text);
  return join(words, separator);
}

// What is left is the type, and then the name if there is one.
std::vector<std::string> essential_words(CTokens tokens) {
  static const std::set<std::string> qualifiers = {"const",    "volatile",   "struct",       "enum",
                                                   "restrict", "__restrict", "__restrict__", "::"};
  std::vector<std::string> words;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::string& word = tokens[i].text;
    const std::string next = i + 1 < tokens.size() ? tokens[i + 1].text : "";
    if (word == "__attribute__") {
      i += 1 + closing_bracket(tokens.subspan(i + 1));
    } else if (word == "[") {
      // Two brackets start an attribute, and one makes a pointer.
      if (next != "[" && !words.empty())
        words.insert(words.end() - (words.size() > 1 ? 1 : 0), "*");
      i += closing_bracket(tokens.subspan(i));
    } else if (!qualifiers.contains(word) && !(word == "std" && next == "::")) {
      words.push_back(word);
    }
  }
  return words;
}

CParameter read_parameter(CTokens tokens, const std::string& source) {
  const Place place(source, tokens.front().line);
  CParameter parameter;
  const size_t equals = std::ranges::find(tokens, "=", &CToken::text) - tokens.begin();
  if (equals < tokens.size()) parameter.initializer = spelling_of(tokens.subspan(equals + 1), "");
  tokens = tokens.first(equals);
  require_decoded(spelling_of(tokens, " "), place);
  // A `const` after the star says nothing of the tensor.
  parameter.is_const = std::ranges::find(tokens, "const", &CToken::text) <
                       std::ranges::find(tokens, "*", &CToken::text);

  std::vector<std::string> words = essential_words(tokens);
  if (words.size() > 1 && is_identifier(words.back()) && !kinds_of_types().contains(words.back())) {
    parameter.name = words.back();
    words.pop_back();
  }
  if (words.size() > 1 && words.back() == "int") words.pop_back();
  if (words.size() > 1 && words[0] == "signed" && words[1] != "char") words.erase(words.begin());
  const auto kind = kinds_of_types().find(join(words, " "));
  if (kind == kinds_of_types().end()) {
    throw InputError(
        place, fmt::format("a definition has no kind for the type {}{}", quote(join(words, " ")),
                           parameter.name.empty() ? "" : " of " + quote(parameter.name)));
  }
  parameter.kind = kind->second;
  return parameter;
}

// The tokens start at the opening parenthesis.
std::vector<CParameter> read_parameters(CTokens tokens, const Place& place) {
  const size_t end = closing_bracket(tokens);
  if (end == tokens.size()) throw InputError(place, "the list of parameters has no end");
  tokens = tokens.subspan(1, end - 1);
  if (const auto at = std::ranges::find(tokens, kCondition, &CToken::text); at != tokens.end())
    throw InputError({*place.source, at->line}, "the parameters depend on an #if; keep one branch");
  std::vector<CTokens> parts = split_parameters(tokens);
  const auto stars = [](CTokens part) { return std::ranges::count(part, "*", &CToken::text); };
  if (parts.size() < 2 || stars(parts[parts.size() - 2]) != 1 || stars(parts.back()) != 2)
    throw InputError(place, "phase 1 must end with 'uint64_t*' and 'aclOpExecutor**'");
  std::vector<CParameter> parameters;
  for (const CTokens part : std::span(parts).first(parts.size() - 2)) {
    if (part.empty()) throw InputError(place, "a parameter is missing between two commas");
    parameters.push_back(read_parameter(part, *place.source));
  }
  return parameters;
}

// A declaration has its type or an attribute before the name, and a call has not.
bool precedes_a_declaration(const std::string& word) {
  return word == ")" || word == "]" || (is_identifier(word) && word != "return");
}

}  // namespace

std::vector<HeaderEntry> read_header(const std::string& text, const std::string& source) {
  constexpr std::string_view kPrefix = "aclnn";
  constexpr std::string_view kSuffix = "GetWorkspaceSize";
  const std::vector<CToken> tokens = c_tokens(text);
  std::vector<HeaderEntry> entries;
  for (size_t i = 1; i + 1 < tokens.size(); ++i) {
    const std::string& word = tokens[i].text;
    if (!word.starts_with(kPrefix) || !word.ends_with(kSuffix) || tokens[i + 1].text != "(" ||
        !precedes_a_declaration(tokens[i - 1].text)) {
      continue;
    }
    HeaderEntry entry{word.substr(kPrefix.size(), word.size() - kPrefix.size() - kSuffix.size()),
                      {source, tokens[i].line}};
    try {
      if (!is_identifier(entry.name))
        throw InputError(entry.place, quote(entry.name) + " cannot be the name of an operator");
      entry.parameters = read_parameters(CTokens(tokens).subspan(i + 1), entry.place);
    } catch (const InputError& error) {
      entry.error = error;
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace opgauge
