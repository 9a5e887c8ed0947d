#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ops/op.h"

// The keys of a sweep: general ones such as `op` and `seed`, and those that describe an argument,
// which read ARGUMENT.FIELD, FIELD alone for the first tensor, or ARGUMENT alone for a value.
namespace opgauge {

struct Key {
  std::string name;           // canonical: lower case, singular, without ".value"
  bool is_one_shape = false;  // spelt `shape`, where [4, 2] is one shape and not a list of two
};

// Ignores letter case, and takes other_shape for other.shape. Throws for an unknown key.
Key parse_key(std::string_view text);
bool is_key(std::string_view text);

// name, comment, note, remark, or anything that starts with x-: these are for the reader.
bool is_remark(std::string_view text);

// Whether a canonical key concerns the whole sweep, and not an argument.
bool is_general_key(std::string_view name);

enum class Field { kValue, kDtype, kShape, kLayout, kData, kAlias };

struct Target {
  size_t argument;
  Field field;

  bool operator==(const Target&) const = default;
};

// What a canonical key describes in this operator, if anything.
std::optional<Target> resolve_key(const Op& op, std::string_view name);

// The reverse.
std::string key_for(const Op& op, Target target);

}  // namespace opgauge
