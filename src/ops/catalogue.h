#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ops/definition_file.h"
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

  // This adds the definitions under `operators` in YAML text, and returns the operators that they
  // declare. It throws InputError for a mistake in one. No case may exist yet, since a definition
  // can change a known operator.
  std::vector<const Op*> load(const std::string& text, const std::string& path,
                              bool is_shipped = false);

  // This lets `change` amend each operator. No case may exist yet.
  void amend(const std::function<void(Op&)>& change) { std::ranges::for_each(ops_, change); }

  const std::deque<Op>& ops() const { return ops_; }
  std::vector<std::string> symbols() const;
  // A shipped operator's group is the file that defines it, as in "activations". Others have none.
  std::string group_of(const Op& op) const;

  // A name is inplace_lerps, InplaceLerps or aclnnInplaceLerps, in any letter case. For an unknown
  // name, find() returns null and parse() throws ParseError.
  const Op* find(std::string_view name) const;
  const Op& parse(std::string_view name) const;

 private:
  std::vector<const Op*> define(const DefinitionFile& file, const MapEntry& entry, bool is_shipped);
  const Op& put(Op op);

  std::deque<Op> ops_;
  std::unordered_map<std::string, Op*> by_folded_name_;
  std::unordered_map<const Op*, std::string> groups_;
};

}  // namespace opgauge
