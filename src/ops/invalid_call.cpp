#include "ops/invalid_call.h"

#include <aclnn/opdev/op_errno.h>

#include <algorithm>
#include <span>

#include "base/text.h"
#include "ops/contract.h"
#include "ops/promotion.h"
#include "ops/shapes.h"

namespace opgauge {
namespace {

constexpr int kNull = ACLNN_ERR_PARAM_NULLPTR;
constexpr int kInvalid = ACLNN_ERR_PARAM_INVALID;

void reshape(RawArgument& tensor, const Shape& shape) {
  tensor.view = make_view(shape, {});
  tensor.storage = shape;
}

Shape with_leading(Shape shape, size_t count, int64_t size) {
  shape.insert(shape.begin(), count, size);
  return shape;
}

class InvalidCallList {
 public:
  explicit InvalidCallList(const Case& test_case)
      : case_(test_case),
        valid_(raw_arguments(test_case)),
        is_exacting_(has_documented_refusals(*test_case.op)) {}

  std::vector<InvalidCall> list() && {
    add("null:workspace_size", kNull).null_size = true;
    add("null:executor", kNull).null_executor = true;
    add("launch:null_executor", kNull).launches_null = true;
    for (size_t i = 0; i < valid_.size(); ++i) {
      if ((is_checked(i) || argument(i).is_array()) && !argument(i).is_optional &&
          argument(i).member == 0)
        corrupt("null", i).is_null = true;
      if (is_checked(i) && (is_exacting_ || argument(i).is_tensor())) add_dtypes(i);
      if (argument(i).role == Role::kCount) add_counts(i);
    }
    if (!case_.op->is_elementwise) {
      add_misfits();
    } else if (has_plain_shapes()) {
      add_shapes();
      for (size_t i = 0; i < valid_.size(); ++i) {
        if (is_exacting_ && argument(i).is_tensor()) add_views(i);
      }
    }
    return std::move(calls_);
  }

 private:
  const Argument& argument(size_t i) const { return *case_.operands[i].argument; }
  // A library need not look at an argument that it has no use for.
  bool is_checked(size_t i) const {
    const std::vector<Formula>& formulas = case_.op->formulas;
    const Operand& operand = case_.operands[i];
    if (!argument(i).has_dtype() || argument(i).role == Role::kScratch || operand.is_unspecified)
      return false;
    if (argument(i).is_written() || formulas.empty()) return true;
    if (case_.op->is_elementwise) return formulas.front().reads(argument(i).name);
    return std::ranges::any_of(case_.outputs(), [&](const Operand* output) {
      return is_promoted(operand, program_of(case_, formulas.front(), *output));
    });
  }
  const Shape& shape() const { return case_.first_output().shape; }

  InvalidCall& add(const std::string& name, int status) {
    return calls_.emplace_back(InvalidCall{name, status, valid_});
  }
  RawArgument& corrupt(const std::string& kind, size_t i, const std::string& detail = "") {
    const std::string name = kind + ":" + argument(i).name + (detail.empty() ? "" : ":" + detail);
    return add(name, kind == "null" ? kNull : kInvalid).arguments[i];
  }

  bool has_plain_shapes() const {
    const auto is_plain = [&](const Operand* input) { return input->shape == shape(); };
    return !shape().empty() && shape().size() < kMaxRank && shape().back() > 1 &&
           element_count(shape()) > 0 && std::ranges::all_of(case_.inputs(), is_plain);
  }

  bool is_a_bad_mixture(const Case& changed) const {
    const Op& op = *changed.op;
    // A library that a user has narrowed to some dtypes may still mix them, as the vendor's does.
    const bool must_match = !op.promotes && (!op.is_shipped || op.files.empty());
    return type_mismatch(changed) || (must_match && mixed_dtypes(changed));
  }

  void add_dtypes(size_t i) {
    for (const DType dtype : all_dtypes()) {
      Case changed = case_;
      changed.operands[i].dtype = dtype;
      if (contains(argument(i).dtypes, dtype) || contains(argument(i).dropped_dtypes, dtype)) {
        if (is_a_bad_mixture(changed)) corrupt("mix", i, name_of(dtype)).dtype = dtype;
        continue;
      }
      corrupt("dtype", i, name_of(dtype)).dtype = dtype;
      if (i != case_.op->first_tensor || !argument(i).is_read()) continue;
      // The other arguments follow, or the call could be refused merely for a mismatch.
      for (RawArgument& other : calls_.back().arguments) {
        if (other.argument->has_dtype() && other.dtype == valid_[i].dtype) other.dtype = dtype;
      }
    }
  }

  void add_counts(size_t i) {
    corrupt("negative", i).value = -1;
    ++corrupt("mismatch", i).value;
  }

  void add_shapes() {
    if (is_exacting_) {
      for (RawArgument& tensor : add("rank", kInvalid).arguments)
        reshape(tensor, with_leading(shape(), kMaxRank + 1 - shape().size(), 1));
    }
    Shape longer = shape();
    ++longer.back();
    for (size_t i = 0; i < valid_.size(); ++i) {
      if (!argument(i).is_tensor() || !is_checked(i) || i == case_.op->first_tensor) continue;
      reshape(corrupt("shape", i), longer);
      // An output is never broadcast, and nor is a tensor that is written in place.
      if (argument(i).is_written() || case_.is_in_place()) {
        reshape(corrupt("broadcast", i), with_leading(shape(), 1, 2));
      }
    }
  }

  // A longer last axis is a misuse if the formula refuses it, or then gives other outputs.
  void add_misfits() {
    for (size_t i = 0; i < valid_.size() && !case_.op->formulas.empty(); ++i) {
      if (!argument(i).is_tensor() || !is_checked(i) || i == case_.op->first_tensor) continue;
      Case changed = case_;
      Shape longer = changed.operands[i].shape;
      longer.empty() ? longer.push_back(2) : void(++longer.back());
      changed.operands[i].shape = longer;
      const bool is_valid =
          !argument(i).is_written() && !shape_outputs(changed) &&
          std::ranges::all_of(case_.outputs(), [&](const Operand* output) {
            return changed.operands[case_.index_of(*output)].shape == output->shape;
          });
      if (!is_valid) reshape(corrupt("shape", i), longer);
    }
  }

  void add_views(size_t i) {
    const size_t first = calls_.size();
    corrupt("format", i).has_private_format = true;
    corrupt("data", i).has_null_data = true;
    corrupt("bounds", i).view.offset += 1;
    View& reversed = corrupt("stride", i).view;
    reversed.offset += (shape().back() - 1) * reversed.strides.back();
    reversed.strides.back() = -std::max<int64_t>(reversed.strides.back(), 1);
    if (argument(i).is_written()) corrupt("overlap", i).view.strides.back() = 0;
    for (InvalidCall& invalid_call : std::span(calls_).subspan(first)) invalid_call.is_ours = true;
  }

  const Case& case_;
  std::vector<RawArgument> valid_;
  bool is_exacting_;
  std::vector<InvalidCall> calls_;
};

}  // namespace

std::vector<InvalidCall> invalid_calls_of(const Case& test_case) {
  return InvalidCallList(test_case).list();
}

InvalidCall find_invalid_call(const Case& test_case) {
  const std::vector<InvalidCall> invalid_calls = invalid_calls_of(test_case);
  return invalid_calls.at(
      std::ranges::find(invalid_calls, test_case.invalid_call, &InvalidCall::name) -
      invalid_calls.begin());
}

bool has_documented_refusals(const Op& op) { return op.is_tuned() && op.files.empty(); }

bool is_tolerated(const Case& test_case, Product product, int status) {
  const auto allows = [&](const StatusDeviation& rule) {
    const bool fits = status == ACLNN_ERR_INNER_NULLPTR || (status == 0 && rule.may_accept);
    return fits && matches_glob(rule.glob, test_case.invalid_call);
  };
  return is_ascend(product) && std::ranges::any_of(test_case.op->status_deviations, allows);
}

}  // namespace opgauge
