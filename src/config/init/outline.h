#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/init/header.h"
#include "config/init/op_info.h"
#include "ops/catalogue.h"
#include "tensor/shape.h"

namespace opgauge {

struct OutlineArgument {
  std::string name;
  Role role = Role::kValue;
  // This reads as in a definition: `outputs`, or `double`.
  std::string kind{};
  bool is_optional = false;
  std::string default_value{};
  // These are the op-info's names for its dtype in each combination.
  std::vector<std::string> listed_dtypes{};
  // This has its dtype in each combination that is kept. If it is empty, the argument follows the
  // first tensor.
  DTypes dtypes{};
  // Each says what was guessed, and why.
  std::vector<std::string> guesses{};

  bool is_pointer() const { return !is_dtype(kind) && kind != "dtype"; }
};

// An Outline has all that `init` writes of one entry point.
struct Outline {
  std::string key;  // SoftClip
  // Sweeps call the operator by this name. The definition states it only if `is_renamed`.
  std::string name;
  bool is_renamed = false;
  // The catalogue has this entry point with the same signature, so only the dtypes are written.
  bool amends = false;
  std::vector<OutlineArgument> arguments{};
  size_t first_tensor = 0;
  std::string dtypes_guess{};
  std::string kernel{};
  Shape shape{};
  std::vector<std::string> notes{};
};

// This throws InputError.
Outline outline_of(const HeaderEntry& entry, const std::optional<OpInfo>& info,
                   const Catalogue& catalogue);

// The operator has only the names and roles of the arguments, which is enough to name their keys.
Op skeleton_of(const Outline& outline);

// These are the parts of outline_of(). The arguments are in the order of the entry's parameters.
void guess_roles(const HeaderEntry& entry, Outline& outline);
void match_tensors(const OpInfo& info, Outline& outline);
void choose_defaults(const HeaderEntry& entry, const std::optional<OpInfo>& info, Outline& outline);
void choose_dtypes(const std::optional<OpInfo>& info, const Op* amended, Outline& outline);

// This splits camelCase and snake_case into words in lower case, and drops a last `optional`.
std::vector<std::string> words_of_name(const std::string& name);

}  // namespace opgauge
