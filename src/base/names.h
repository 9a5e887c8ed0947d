#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"

namespace opgauge {

// A name as it is matched: lower case, without underscores, hyphens or spaces.
std::string fold_name(std::string_view name);

// "unknown dtype 'fp61'; did you mean 'fp16'?"
ParseError unknown_name(std::string_view what, std::string_view name,
                        const std::vector<std::string>& known);

// The names of an enum's values, in the order of the values.
template <class Enum, size_t Count>
struct EnumNames {
  std::string_view what;
  std::array<std::string_view, Count> names;

  std::string operator[](Enum value) const {
    return std::string(names.at(static_cast<size_t>(value)));
  }

  Enum parse(std::string_view text) const {
    const std::string folded = fold_name(text);
    for (size_t i = 0; i < Count; ++i) {
      if (fold_name(names[i]) == folded) return static_cast<Enum>(i);
    }
    throw unknown_name(what, text, {names.begin(), names.end()});
  }
};

}  // namespace opgauge
