#include "config/init/outline.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "config/case_builder.h"
#include "ops/definition.h"

namespace opgauge {
namespace {

// Unlike C, a definition cannot tell two names apart by letter case or underscores.
std::vector<OutlineArgument> named_arguments(const HeaderEntry& entry) {
  std::vector<OutlineArgument> arguments;
  for (const CParameter& parameter : entry.parameters) {
    OutlineArgument argument{.name = parameter.name, .kind = parameter.kind};
    const auto is_taken = [&] {
      const auto is_it = [&](const std::string& name) { return is_same_name(name, argument.name); };
      return is_it("") || is_it("workspaceSize") || is_it("executor") ||
             std::ranges::any_of(arguments, is_it, &OutlineArgument::name);
    };
    const std::string stem = fold_name(parameter.name).empty() ? "arg" : parameter.name;
    for (size_t number = arguments.size() + 1; is_taken(); ++number)
      argument.name = stem + std::to_string(number);
    if (argument.name != parameter.name) {
      argument.guesses.push_back(parameter.name.empty()
                                     ? "the name, since the header has none"
                                     : "the name, since " + quote(parameter.name) + " is taken");
    }
    if (parameter.is_tensor()) argument.role = Role::kInput;
    if (parameter.kind == "scalar") argument.role = Role::kScalar;
    arguments.push_back(std::move(argument));
  }
  return arguments;
}

bool is_passed_alike(const Argument& argument, const CParameter& parameter) {
  if (argument.is_tensor()) return parameter.kind == (argument.list.empty() ? "tensor" : "tensors");
  if (!argument.is_number()) return parameter.kind == kRoleNames[argument.role];
  return is_dtype(parameter.kind) && parse_dtype(parameter.kind) == argument.c_type;
}

std::vector<Argument> parameters_of(const Op& op) {
  std::vector<Argument> parameters;
  std::ranges::copy_if(op.arguments, std::back_inserter(parameters), &Argument::is_a_parameter);
  return parameters;
}

// An amendment uses the catalogue's names, which may differ from the header's.
void take_catalogue_names(const Op& known, Outline& outline) {
  const std::vector<Argument> parameters = parameters_of(known);
  for (size_t i = 0; i < parameters.size(); ++i) {
    outline.arguments[i].name = parameters[i].name;
    outline.arguments[i].role = parameters[i].role;
    outline.arguments[i].is_optional = parameters[i].is_optional;
  }
}

void choose_name(const HeaderEntry& entry, const Op* known, const Catalogue& catalogue,
                 Outline& outline) {
  const Op* rival = catalogue.find(entry.name);
  if (outline.amends) {
    outline.name = known->name;
    if (rival != known) outline.key = known->symbol;
    outline.notes.emplace_back(
        "The catalogue has this signature. An entry with 'args' would lose its formula, so this "
        "one only sets the dtypes.");
    return;
  }
  if (known != nullptr) {
    outline.notes.push_back("The catalogue has " + known->symbol +
                            " with another signature. This entry replaces it, and its formula.");
  }
  outline.is_renamed =
      rival != known || is_same_name(entry.name, "all") || is_same_name(entry.name, "tuned");
  if (outline.is_renamed) outline.name = "Custom" + entry.name;
}

// A formula of the catalogue may need a square matrix, or a certain rank.
Shape first_shape(const Op* amended) {
  const std::vector<Shape> shapes = {{8, 256}, {32, 32}, {4, 32, 32}, {2, 8, 8, 8}, {1024}, {1}};
  const auto fits = [&](const Shape& shape) {
    return amended == nullptr || plain_case(*amended, default_dtype(*amended), shape);
  };
  const auto found = std::ranges::find_if(shapes, fits);
  return found == shapes.end() ? shapes.front() : *found;
}

}  // namespace

Op skeleton_of(const Outline& outline) {
  Op op;
  for (const OutlineArgument& argument : outline.arguments) {
    op.arguments.push_back(
        {.name = argument.name, .role = argument.role, .is_optional = argument.is_optional});
  }
  find_main_arguments(op);
  return op;
}

Outline outline_of(const HeaderEntry& entry, const std::optional<OpInfo>& info,
                   const Catalogue& catalogue) {
  if (entry.error) throw InputError(*entry.error);
  if (std::ranges::none_of(entry.parameters, &CParameter::is_tensor))
    throw InputError(entry.place, entry.symbol() + " takes no tensor, so it has no output");
  Outline outline{.key = entry.name, .name = entry.name, .arguments = named_arguments(entry)};
  outline.notes.push_back(fmt::format("{} is declared at {}.", entry.symbol(), entry.place.text()));
  if (info) outline.notes.push_back(fmt::format("Its op-info is at {}.", info->place.text()));
  if (info && info->name != entry.name)
    outline.notes.push_back(fmt::format("guessed: the op-info of {} holds for it", info->name));

  const Op* known = catalogue.find(entry.symbol());
  outline.amends = known != nullptr && known->symbol == entry.symbol() &&
                   std::ranges::equal(parameters_of(*known), entry.parameters, is_passed_alike);
  const Op* amended = outline.amends ? known : nullptr;
  choose_name(entry, known, catalogue, outline);

  guess_roles(entry, outline);
  if (info) match_tensors(*info, outline);
  choose_defaults(entry, info, outline);
  if (amended != nullptr) take_catalogue_names(*amended, outline);
  outline.first_tensor = skeleton_of(outline).first_tensor;
  choose_dtypes(info, amended, outline);
  outline.shape = first_shape(amended);
  // A kernel stands for one entry point, and not for its other forms.
  if (info && info->name == entry.name && !is_same_name(info->kernel, outline.name))
    outline.kernel = info->kernel;
  return outline;
}

}  // namespace opgauge
