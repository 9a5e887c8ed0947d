#include "ops/op.h"

namespace opgauge {

std::optional<size_t> Op::find(std::string_view argument_name) const {
  const auto found = std::ranges::find(arguments, argument_name, &Argument::name);
  return found == arguments.end() ? std::nullopt : std::optional(found - arguments.begin());
}

std::vector<const Formula*> formulas_for(const Op& op, const Argument& output) {
  const std::string& name = output.declared_name();
  std::vector<const Formula*> found;
  for (const Formula& formula : op.formulas) {
    if (found.empty() || formula.results.at(name) != found.front()->results.at(name))
      found.push_back(&formula);
  }
  return found;
}

const Rule* find_rule(const std::vector<Rule>& rules, const Argument& argument) {
  const auto found = std::ranges::find(rules, argument.declared_name(), &Rule::argument);
  return found == rules.end() ? nullptr : &*found;
}

bool writes_a_list(const Op& op) {
  return std::ranges::any_of(op.arguments,
                             [](const Argument& a) { return a.starts_a_list() && a.is_written(); });
}

bool takes_a_shape(const Op& op, size_t argument) {
  const Argument& tensor = op.arguments[argument];
  return tensor.is_read() || argument == op.first_tensor ||
         (tensor.role == Role::kOutput && !op.has_own_model() &&
          find_rule(op.shapes, tensor) == nullptr);
}

std::vector<size_t> counts_of(const Op& op) {
  std::vector<size_t> counts;
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    if (op.arguments[i].role == Role::kCount) counts.push_back(i);
  }
  return counts;
}

std::string dump_file(const Op& op, const Argument& argument, const std::string& stem) {
  const bool is_first_output =
      &argument == &*std::ranges::find_if(op.arguments, &Argument::is_written);
  if (stem == "input" && argument.name != "result" && argument.name != "golden")
    return argument.name + ".npy";
  return stem + (stem != "input" && is_first_output ? "" : "." + argument.name) + ".npy";
}

}  // namespace opgauge
