// This file decides which tensors are read, written or optional.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "config/init/outline.h"

namespace opgauge {
namespace {

bool is_a_tensor(const OutlineArgument& argument) { return argument.role <= Role::kOutput; }
bool is_a_result(const OutlineArgument& argument) {
  return argument.role == Role::kOutput || argument.role == Role::kInPlace;
}

std::string bare_name_of(const OutlineArgument& argument) {
  return join(words_of_name(argument.name), "");
}

// With no `guess`, the role is certain.
void set_role(OutlineArgument& tensor, Role role, const std::string& guess) {
  const auto is_of_role = [](const std::string& text) { return text.starts_with("written"); };
  std::erase_if(tensor.guesses, is_of_role);
  if (!guess.empty()) tensor.guesses.push_back("written, since " + guess);
  tensor.role = role;
  tensor.kind = kRoleNames[role] + (tensor.kind.ends_with('s') ? "s" : "");
}

// A backward operator reads the results of the forward one, and their gradients.
bool is_from_forward(const std::string& name, bool is_last) {
  return name == "gradoutput" || name == "gradout" || name == "attentionout" ||
         (name == "output" && !is_last);
}

void guess_by_names(const HeaderEntry& entry, const std::vector<OutlineArgument*>& tensors) {
  const std::vector<std::string> words = words_of_name(entry.name);
  const bool is_backward = std::ranges::any_of(
      words, [](const std::string& word) { return word == "backward" || word == "grad"; });
  for (OutlineArgument* tensor : tensors) {
    const std::string last = words_of_name(tensor->name).back();
    if (is_backward && is_from_forward(bare_name_of(*tensor), tensor == tensors.back())) continue;
    if (last == "ref") set_role(*tensor, Role::kInPlace, "its name ends in Ref");
    if (last == "out" || last == "output") set_role(*tensor, Role::kOutput, "its name says so");
  }
  const auto is_in_place = [](const OutlineArgument* a) { return a->role == Role::kInPlace; };
  if (words.front() == "inplace" && std::ranges::none_of(tensors, is_in_place))
    set_role(*tensors.front(), Role::kInPlace, "this is an in-place form");
}

// Many outputs are const, but few inputs are not, in a header that uses `const` at all.
void guess_by_const(const HeaderEntry& entry, Outline& outline) {
  const auto is_const = [](const CParameter& p) { return p.is_tensor() && p.is_const; };
  const size_t first = std::ranges::find_if(entry.parameters, is_const) - entry.parameters.begin();
  bool has_output = false;
  // The usual order is inputs, attributes, outputs.
  bool is_among_inputs = false;
  for (size_t i = entry.parameters.size(); i-- > first;) {
    OutlineArgument& argument = outline.arguments[i];
    if (argument.role == Role::kInput) {
      if (entry.parameters[i].is_const) return;
      set_role(argument, is_among_inputs ? Role::kInPlace : Role::kOutput, "it is not const");
    }
    has_output |= argument.role == Role::kOutput;
    is_among_inputs |= has_output && !is_a_tensor(argument);
  }
}

class TensorMatcher {
 public:
  TensorMatcher(const OpInfo& info, Outline& outline) : info_(info) {
    for (const InfoTensor& input : info.inputs) inputs_.push_back(&input);
    // An output that has an input's name has no parameter of its own.
    for (const InfoTensor& output : info.outputs) {
      if (!has(info.inputs, output.name)) outputs_.push_back(&output);
    }
    for (OutlineArgument& argument : outline.arguments) arguments_.push_back(&argument);
  }

  void match() && {
    // An exact name comes first, since an input may be called x_out beside an output called x.
    for (const char* suffix : {"", "ref", "out"}) {
      std::erase_if(arguments_, [&](OutlineArgument* a) { return match_by_name(*a, suffix); });
    }
    std::erase_if(arguments_, [&](const OutlineArgument* a) { return !is_a_tensor(*a); });
    match_by_position(inputs_, false);
    match_by_position(outputs_, true);
    for (OutlineArgument* tensor : arguments_) {
      if (tensor->listed_dtypes.empty())
        tensor->guesses.emplace_back("its dtype, since the op-info has no tensor of this name");
    }
  }

 private:
  using Tensors = std::vector<const InfoTensor*>;

  static bool has(const std::vector<InfoTensor>& tensors, const std::string& name) {
    return std::ranges::count(tensors, name, &InfoTensor::name) > 0;
  }

  static void take(const InfoTensor& tensor, OutlineArgument& argument) {
    if (argument.role != Role::kValue) argument.listed_dtypes = tensor.dtypes;
    argument.is_optional |= tensor.is_optional && argument.is_pointer();
  }

  bool match_by_name(OutlineArgument& argument, const std::string& suffix) {
    const auto is_it = [&](const InfoTensor* tensor) {
      return is_same_name(tensor->name + suffix, argument.name) ||
             is_same_name(tensor->name + suffix, bare_name_of(argument));
    };
    if (const auto input = std::ranges::find_if(inputs_, is_it);
        input != inputs_.end() && suffix != "out") {
      take(**input, argument);
      // The op-info does not tell of an in-place form, so a guess of `inout` stays.
      if (is_a_tensor(argument) && has(info_.outputs, (*input)->name)) {
        set_role(argument, Role::kInPlace, "");
      } else if (argument.role == Role::kOutput) {
        set_role(argument, Role::kInput, "");
      }
      inputs_.erase(input);
      return true;
    }
    const bool is_the_only =
        suffix == "out" && bare_name_of(argument) == "out" && outputs_.size() == 1;
    const auto output = is_the_only ? outputs_.begin() : std::ranges::find_if(outputs_, is_it);
    if (output == outputs_.end() || !is_a_tensor(argument)) return false;
    take(**output, argument);
    if (argument.role != Role::kInPlace) set_role(argument, Role::kOutput, "");
    outputs_.erase(output);
    return true;
  }

  // A hand-written header has names of its own, such as self and other for x1 and x2.
  void match_by_position(const Tensors& tensors, bool are_outputs) {
    std::vector<OutlineArgument*> open;
    std::ranges::copy_if(arguments_, std::back_inserter(open), [&](const OutlineArgument* a) {
      return (a->role == Role::kOutput) == are_outputs;
    });
    for (size_t i = 0; i < open.size() && open.size() == tensors.size(); ++i) {
      take(*tensors[i], *open[i]);
      open[i]->guesses.push_back(
          fmt::format("it is {} of the op-info, by its position", quote(tensors[i]->name)));
    }
  }

  const OpInfo& info_;
  // These are not matched yet.
  Tensors inputs_;
  Tensors outputs_;
  std::vector<OutlineArgument*> arguments_;
};

void require_a_result(Outline& outline) {
  if (std::ranges::any_of(outline.arguments, is_a_result)) return;
  set_role(*std::ranges::find_if(outline.arguments.rbegin(), outline.arguments.rend(), is_a_tensor),
           Role::kOutput, "it is the last tensor");
}

}  // namespace

std::vector<std::string> words_of_name(const std::string& name) {
  std::vector<std::string> words(1);
  for (size_t i = 0; i < name.size(); ++i) {
    const bool is_capital = lower(name[i]) != name[i];
    const bool is_in_capitals = i > 0 && lower(name[i - 1]) != name[i - 1] &&
                                (i + 1 == name.size() || std::islower(name[i + 1]) == 0);
    if (!words.back().empty() && (name[i] == '_' || (is_capital && !is_in_capitals)))
      words.emplace_back();
    if (name[i] != '_') words.back() += lower(name[i]);
  }
  if (words.size() > 1 && words.back().empty()) words.pop_back();
  if (words.size() > 1 && words.back() == "optional") words.pop_back();
  return words;
}

void guess_roles(const HeaderEntry& entry, Outline& outline) {
  std::vector<OutlineArgument*> tensors;
  for (OutlineArgument& argument : outline.arguments) {
    if (is_a_tensor(argument)) tensors.push_back(&argument);
    argument.is_optional =
        argument.is_pointer() && !is_same_name(bare_name_of(argument), argument.name);
  }
  guess_by_names(entry, tensors);
  guess_by_const(entry, outline);
  require_a_result(outline);
}

void match_tensors(const OpInfo& info, Outline& outline) {
  TensorMatcher(info, outline).match();
  require_a_result(outline);
}

}  // namespace opgauge
