#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"

namespace opgauge {

// A name as it is matched: lower case, without underscores, hyphens or spaces.
std::string fold_name(std::string_view name);

// Whether two names fold alike.
bool is_same_name(std::string_view a, std::string_view b);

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
    for (size_t i = 0; i < Count; ++i) {
      if (is_same_name(names[i], text)) return static_cast<Enum>(i);
    }
    throw unknown_name(what, text, {names.begin(), names.end()});
  }
};

}  // namespace opgauge
