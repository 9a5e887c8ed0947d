#include "ops/op.h"

#include <algorithm>
#include <map>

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

const Op& parse_op(std::string_view text) {
  std::string folded = fold_name(text);
  if (folded.starts_with("aclnn")) folded.erase(0, std::string_view("aclnn").size());
  static const auto by_folded_name = [] {
    std::map<std::string, const Op*> result;
    for (const Op& op : all_ops()) result[fold_name(op.name)] = &op;
    return result;
  }();
  if (const auto found = by_folded_name.find(folded); found != by_folded_name.end())
    return *found->second;
  std::vector<std::string> known;
  for (const Op& op : all_ops()) known.insert(known.end(), {op.name, op.symbol});
  throw unknown_name("op", text, known);
}

const DTypes& real_dtypes() {
  using enum DType;
  static const DTypes real = {kBool,  kInt8, kUint8, kInt16, kInt32,
                              kInt64, kFp16, kBf16,  kFp32,  kFp64};
  return real;
}

}  // namespace opgauge
