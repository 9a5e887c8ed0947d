// This file settles the combinations of dtypes.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "base/text.h"
#include "config/case_builder.h"
#include "config/init/outline.h"

namespace opgauge {
namespace {

void take_listed_dtypes(const OpInfo& info, const Op* amended, Outline& outline) {
  const std::vector<std::string>& firsts = outline.arguments[outline.first_tensor].listed_dtypes;
  // A hand-written model takes only the dtypes that it was written for.
  const bool is_limited = amended != nullptr && amended->family != Family::kNone;
  const DTypes& possible =
      is_limited ? amended->arguments[amended->first_tensor].dtypes : all_dtypes();
  std::set<std::string> lacking;
  for (size_t k = 0; k < firsts.size(); ++k) {
    std::set<std::string> missing;
    for (const OutlineArgument& argument : outline.arguments) {
      if (!argument.listed_dtypes.empty() && !is_dtype(argument.listed_dtypes[k]))
        missing.insert(quote(argument.listed_dtypes[k]));
    }
    if (missing.empty() && !contains(possible, parse_dtype(firsts[k])))
      missing.insert(quote(firsts[k]) + " for this operator");
    for (OutlineArgument& argument : outline.arguments) {
      if (missing.empty() && !argument.listed_dtypes.empty())
        argument.dtypes.push_back(parse_dtype(argument.listed_dtypes[k]));
    }
    lacking.merge(missing);
  }
  if (outline.arguments[outline.first_tensor].dtypes.empty()) {
    throw InputError(info.place, fmt::format("each combination has a dtype that opgauge lacks: {}",
                                             fmt::join(lacking, ", ")));
  }
  if (lacking.empty()) return;
  outline.notes.push_back(fmt::format(
      "Combinations with a dtype that opgauge lacks are left out: {}.", fmt::join(lacking, ", ")));
}

std::optional<DType> dtype_by_name(const std::string& name) {
  std::vector<std::string> words = words_of_name(name);
  if (words.size() > 1 && words.back() == "out") words.pop_back();
  const std::string& word = words.back();
  if (word == "index" || word == "indices" || word == "idx") return DType::kInt64;
  return word == "mask" || word == "condition" ? std::optional(DType::kBool) : std::nullopt;
}

void guess_dtypes(const Op* amended, Outline& outline) {
  DTypes usual = {DType::kFp16, DType::kFp32};
  if (amended != nullptr) {
    const DTypes& known = amended->arguments[amended->first_tensor].dtypes;
    std::erase_if(usual, [&](DType dtype) { return !contains(known, dtype); });
    if (usual.empty()) usual = {default_dtype(*amended)};
  }
  for (OutlineArgument& argument : outline.arguments) {
    const std::optional<DType> dtype = dtype_by_name(argument.name);
    if (&argument == &outline.arguments[outline.first_tensor]) {
      argument.dtypes = usual;
    } else if (amended != nullptr) {
      // An amendment would make an output follow the first tensor, unless it names the output.
      const Argument& known = amended->arguments[*amended->find(argument.name)];
      if (known.role == Role::kOutput && known.has_own_dtypes && known.dtypes.size() == 1)
        argument.dtypes.assign(usual.size(), known.dtypes.front());
    } else if (dtype && (argument.role == Role::kInput || argument.role == Role::kOutput)) {
      argument.dtypes.assign(usual.size(), *dtype);
    }
  }
}

}  // namespace

void choose_dtypes(const std::optional<OpInfo>& info, const Op* amended, Outline& outline) {
  const OutlineArgument& first = outline.arguments[outline.first_tensor];
  if (info && !first.listed_dtypes.empty()) {
    take_listed_dtypes(*info, amended, outline);
  } else {
    guess_dtypes(amended, outline);
    outline.dtypes_guess = info ? "the op-info has no dtypes for " + first.name : "no op-info";
  }
  for (OutlineArgument& argument : outline.arguments) {
    if (&argument != &first && argument.dtypes == first.dtypes) argument.dtypes.clear();
  }
}

}  // namespace opgauge
