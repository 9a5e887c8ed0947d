#include "config/init/outline_yaml.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "config/keys.h"
#include "formula/tokens.h"

namespace opgauge {
namespace {

// YAML ends a line at the first two of these characters too, and forbids the others.
std::string yaml_comment(const std::string& text) {
  std::string line = printable(text);
  for (const char* odd : {"\u2028", "\u2029", "\uFEFF", "\uFFFE", "\uFFFF"})
    line = replace_all(std::move(line), odd, " ");
  return "# " + line + "\n";
}

std::string with_guesses(const std::string& line, const std::vector<std::string>& guesses) {
  return line + (guesses.empty() ? "\n" : "  " + yaml_comment("guessed: " + join(guesses, "; ")));
}

// The name is an identifier, so only this one has another meaning in YAML.
std::string yaml_name(const std::string& name) {
  return lower(name) == "null" ? "'" + name + "'" : name;
}

std::string yaml_dtypes(const DTypes& dtypes) {
  std::vector<std::string> names;
  for (const DType dtype : std::set(dtypes.begin(), dtypes.end())) names.push_back(name_of(dtype));
  return names.size() == 1 ? names.front() : fmt::format("[{}]", fmt::join(names, ", "));
}

bool is_python_keyword(const std::string& name) {
  static const std::vector<std::string> keywords = split(
      "and as assert async await def del elif except finally from global import in is lambda "
      "nonlocal not or pass raise with yield None True False",
      " ");
  return std::ranges::count(keywords, name) > 0;
}

class OutlineWriter {
 public:
  explicit OutlineWriter(const Outline& outline)
      : outline_(outline), op_(skeleton_of(outline)), first_(outline.arguments[op_.first_tensor]) {
    for (size_t i = 0; i < outline.arguments.size(); ++i) {
      const DTypes& dtypes = outline.arguments[i].dtypes;
      if (i != op_.first_tensor && std::set(dtypes.begin(), dtypes.end()).size() > 1)
        varying_.push_back(i);
    }
  }

  std::string definition() const {
    std::string text;
    for (const std::string& note : outline_.notes) text += "  " + yaml_comment(note);
    text += "  " + yaml_name(outline_.key) + ":\n";
    if (outline_.amends) return text + dtypes();
    if (outline_.is_renamed)
      text += "    name: " + outline_.name + "  " + yaml_comment("Its own name is taken.");
    return text + arguments() + dtypes() + kernels() + hints();
  }

  // Combinations that differ only in the first tensor, and in what follows it, share a sweep.
  std::string sweeps() const {
    std::vector<std::pair<std::string, DTypes>> groups;
    for (size_t k = 0; k < first_.dtypes.size(); ++k) {
      std::string keys;
      for (const size_t i : varying_) {
        keys += fmt::format("    {}: {}\n", key_for(op_, {i, Field::kDtype}),
                            name_of(outline_.arguments[i].dtypes[k]));
      }
      auto group = std::ranges::find_if(groups, [&](const auto& g) { return g.first == keys; });
      if (group == groups.end()) group = groups.insert(group, {keys, {}});
      group->second.push_back(first_.dtypes[k]);
    }
    std::string text;
    for (const auto& [keys, dtypes] : groups) text += sweep(dtypes, keys);
    std::string left_out;
    for (size_t i = 0; i < op_.arguments.size() && !outline_.amends; ++i) {
      const OutlineArgument& argument = outline_.arguments[i];
      const bool is_input = argument.role == Role::kInput || argument.role == Role::kScalar;
      if (is_input && argument.is_optional && argument.default_value != "none")
        left_out += fmt::format("    {}: none\n", yaml_name(key_for(op_, {i, Field::kValue})));
    }
    return left_out.empty() ? text : text + sweep(groups[0].second, groups[0].first + left_out);
  }

 private:
  std::string sweep(const DTypes& dtypes, const std::string& keys) const {
    return fmt::format("  - op: {}\n", yaml_name(outline_.name)) +
           with_guesses("    shape: " + format_shape(outline_.shape), {"a header has no shapes"}) +
           fmt::format("    dtype: {}\n{}", yaml_dtypes(dtypes), keys);
  }

  std::string arguments() const {
    std::string text = "    args:\n";
    for (const OutlineArgument& argument : outline_.arguments) {
      text += with_guesses(
          fmt::format("      {}: {}{}{}{}", yaml_name(argument.name),
                      argument.is_optional ? "optional " : "", argument.kind,
                      argument.default_value.empty() ? "" : " = ", argument.default_value),
          argument.guesses);
    }
    return text;
  }

  std::string dtypes() const {
    std::vector<std::string> lists;
    for (const OutlineArgument& argument : outline_.arguments) {
      if (!argument.dtypes.empty())
        lists.push_back(yaml_name(argument.name) + ": " + yaml_dtypes(argument.dtypes));
    }
    const std::string line = "    dtypes: " + (lists.size() == 1 ? yaml_dtypes(first_.dtypes)
                                                                 : "{" + join(lists, ", ") + "}");
    if (!outline_.dtypes_guess.empty()) return with_guesses(line, {outline_.dtypes_guess});
    if (varying_.empty()) return line + "\n";
    return "    " +
           yaml_comment("The sweeps have only the listed combinations. The battery mixes these.") +
           line + "\n";
  }

  std::string kernels() const {
    if (outline_.kernel.empty()) return "";
    if (is_identifier(outline_.kernel)) return "    kernels: " + yaml_name(outline_.kernel) + "\n";
    return "    " + yaml_comment("The kernel " + quote(outline_.kernel) + " is not a name in C.");
  }

  std::string hints() const {
    std::vector<std::string> keywords;
    std::vector<std::string> results;
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    for (const Argument& argument : op_.arguments) {
      if (argument.role != Role::kOutput) keywords.push_back(argument.name);
      if (argument.is_written()) results.push_back(argument.name);
      if (argument.is_tensor() && argument.name != first_.name)
        (argument.is_read() ? inputs : outputs).push_back(argument.name + ": [..., D1]");
    }
    if (std::erase_if(keywords, is_python_keyword) > 0) keywords.emplace_back("**others");
    std::vector<std::string> lines = {
        "Give a formula or a golden model, or the values are unchecked.",
        results.size() == 1 ? "formula: ..." : "formula: |"};
    for (size_t i = 0; i < results.size() && results.size() > 1; ++i)
      lines.push_back("  " + results[i] + " = ...");
    lines.push_back(fmt::format("golden: {}.py:reference  # def reference({}): return {}",
                                outline_.key, join(keywords, ", "), join(results, ", ")));
    lines.push_back("Give shapes if a tensor has another shape than " + first_.name +
                    ". With a formula, leave out the outputs.");
    inputs.insert(inputs.begin(), first_.name + ": [..., D1]");
    inputs.insert(inputs.end(), outputs.begin(), outputs.end());
    lines.push_back("shapes: {" + join(inputs, ", ") + "}");
    std::string text;
    for (const std::string& line : lines) text += "    " + yaml_comment(line);
    return text;
  }

  const Outline& outline_;
  Op op_;
  const OutlineArgument& first_;
  // These arguments have several dtypes that do not follow the first tensor's.
  std::vector<size_t> varying_;
};

}  // namespace

ConfigPart config_part(const Outline& outline) {
  const OutlineWriter writer(outline);
  return {writer.definition(), writer.sweeps()};
}

ConfigPart left_out_part(const std::string& why) { return {"  " + yaml_comment(why)}; }

std::string config_text(const std::vector<ConfigPart>& parts) {
  std::vector<std::string> definitions;
  std::string sweeps;
  for (const ConfigPart& part : parts) {
    definitions.push_back(part.definition);
    sweeps += part.sweeps;
  }
  return fmt::format(
      R"(# opgauge init wrote this config. Check each line that says "guessed", and then:
#   opgauge ops FILE                                 shows how the definitions are read
#   opgauge run FILE --backend LIBRARY               runs the sweeps
#   opgauge run --operators FILE --backend LIBRARY   runs the whole battery
operators:
{}
# A sweep can also have `out.shape`, `data: file(x.npy)` and `expected: file(y.npy)`.
sweeps:
{})",
      join(definitions, "\n"), sweeps);
}

}  // namespace opgauge
