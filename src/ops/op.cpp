#include "ops/op.h"

#include <algorithm>
#include <unordered_map>

#include "base/names.h"

namespace opgauge {

const std::vector<Op>& all_ops() {
  static const std::vector<Op> ops = [] {
    std::vector<Op> result;
    for (const auto family : {lerp_ops, comparison_ops, sinc_ops, logspace_ops, linspace_ops}) {
      std::ranges::move(family(), std::back_inserter(result));
    }
    return result;
  }();
  return ops;
}

size_t Op::first_tensor() const {
  return std::ranges::find_if(arguments, &Argument::is_tensor) - arguments.begin();
}

Op in_place(Op op) {
  op.name = "inplace_" + op.name;
  op.symbol.insert(std::string_view("aclnn").size(), "Inplace");
  op.kernel_name.clear();
  std::erase_if(op.arguments, [](const Argument& argument) { return argument.is_written(); });
  op.arguments.front().role = Role::kInPlace;
  return op;
}

const Op* find_op(std::string_view text) {
  static const auto by_folded_name = [] {
    std::unordered_map<std::string, const Op*> result;
    for (const Op& op : all_ops()) result[fold_name(op.name)] = result[fold_name(op.symbol)] = &op;
    return result;
  }();
  const auto found = by_folded_name.find(fold_name(text));
  return found == by_folded_name.end() ? nullptr : found->second;
}

const Op& parse_op(std::string_view text) {
  if (const Op* op = find_op(text)) return *op;
  const bool is_symbol = fold_name(text).starts_with("aclnn");
  std::vector<std::string> known;
  for (const Op& op : all_ops()) known.push_back(is_symbol ? op.symbol : op.name);
  throw unknown_name("op", text, known);
}

const DTypes& real_dtypes() {
  using enum DType;
  static const DTypes real = {kBool,  kInt8, kUint8, kInt16, kInt32,
                              kInt64, kFp16, kBf16,  kFp32,  kFp64};
  return real;
}

}  // namespace opgauge
