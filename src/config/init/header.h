#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/errors.h"

// This reads the entry points that an aclnn header declares.
namespace opgauge {

struct CParameter {
  // The name is empty if the header gives none.
  std::string name;
  // This is the kind in a definition. C tells no output from an input, so every tensor is a
  // `tensor` and every list of them is `tensors`.
  std::string kind;
  bool is_const = false;
  // This is the default argument, as C++ spells it.
  std::optional<std::string> initializer{};

  bool is_tensor() const { return kind == "tensor" || kind == "tensors"; }
};

struct HeaderEntry {
  std::string name;  // SoftClip
  Place place;
  // These are the parameters of phase 1, without the last two.
  std::vector<CParameter> parameters{};
  // One entry point that cannot be written down must not hide the others.
  std::optional<InputError> error{};

  std::string symbol() const { return "aclnn" + name; }
};

// `source` names the text in messages.
std::vector<HeaderEntry> read_header(const std::string& text, const std::string& source);

}  // namespace opgauge
