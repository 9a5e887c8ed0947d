#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"

namespace opgauge {

// Names are matched in lower case, and without underscores, hyphens or spaces.
std::string fold_name(std::string_view name);

bool is_same_name(std::string_view a, std::string_view b);

// The keys name, comment, note and remark, and any key that starts with x-, are for the reader.
bool is_remark(std::string_view key);

// The message reads "unknown dtype 'fp61'; did you mean 'fp16'?".
ParseError unknown_name(std::string_view what, std::string_view name,
                        const std::vector<std::string>& known);

// The names must be in the order of the enum's values.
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
