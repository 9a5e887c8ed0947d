#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ops/op.h"

namespace opgauge {

// The catalogue holds the operators that one command knows. Cases point into it.
class Catalogue {
 public:
  // This loads configs/operators, which the build embeds.
  static Catalogue shipped();

  Catalogue() = default;
  // A copy would point into the original.
  Catalogue(Catalogue&&) noexcept = default;

  // This adds the definitions in YAML text. It throws InputError for a mistake in one.
  void load(const std::string& text, const std::string& source);

  const std::deque<Op>& ops() const { return ops_; }
  std::vector<std::string> symbols() const;

  // A name is inplace_lerps, InplaceLerps or aclnnInplaceLerps, in any letter case. For an unknown
  // name, find() returns null and parse() throws ParseError.
  const Op* find(std::string_view name) const;
  const Op& parse(std::string_view name) const;

 private:
  std::deque<Op> ops_;
  std::unordered_map<std::string, const Op*> by_folded_name_;
};

}  // namespace opgauge
