// An Ascend A2 is documented to differ from our library in these values and statuses.
#include <acl/acl.h>

#include <regex>

#include "libraries/planted/textbook.h"

namespace planted {
namespace {

constexpr aclnnStatus kBadArgument = 161002;
constexpr aclnnStatus kInnerError = 561103;
constexpr double kLargestAngle = 1e7;

// The type in which an A2 compares a tensor with a scalar depends on the relation.
aclDataType a2_common_dtype(const Call& call) {
  const aclDataType self = call.dtype();
  const Scalar& other = call.scalars.front();
  const aclDataType promoted = *aclnn::promote(self, other.dtype);
  if (call.op.starts_with("G")) {
    const bool stays = is_floating(self) && other.dtype == ACL_DOUBLE &&
                       std::abs(as(self, other.value) - other.value) <= 0x1p-23;
    return stays ? self : promoted;
  }
  if (is_floating(self)) return self;
  if (call.op.starts_with("L")) return other.dtype == ACL_DOUBLE ? ACL_FLOAT : promoted;
  return self == ACL_BOOL || is_floating(other.dtype) ? promoted : self;
}

void compare_with_a_scalar(const Call& call) {
  const aclDataType type = a2_common_dtype(call);
  const Real b = as(type, call.scalar());
  const bool negates = call.op.starts_with("Ne");
  call.rewrite([&](const Call&, const Element& element) {
    const Real a = as(type, element.a);
    const char side = a < b ? 'L' : (a > b ? 'G' : '\0');
    return Number((side == call.op[0] || (a == b && call.op[1] != 't')) != negates);
  });
}

void launch_as_an_a2(const Call& call) {
  if (call.op.ends_with("Tensor")) return call.run();
  if (call.op.ends_with("Scalar")) {
    return call.scalars.front().dtype == call.dtype() ? call.run() : compare_with_a_scalar(call);
  }
  run_textbook_in({.in_own_type = true,
                   .doubles = true,
                   .small_integers_in_fp16 = true,
                   .largest_angle = kLargestAngle},
                  call);
}

// This gives the status of a valid call.
aclnnStatus a2_status(const Call& call) {
  const Tensor& out = call.out();
  const auto has = [&](aclDataType type) {
    return std::ranges::count(call.tensors, type, &Tensor::dtype) +
               std::ranges::count(call.scalars, type, &Scalar::dtype) >
           0;
  };
  if (call.op == "LogSpace") return out.count() > 1 && out.shape.size() != 1 ? kInnerError : 0;
  if (call.op == "Sinc") return is_floating(out.dtype) ? 0 : kBadArgument;
  const std::string relation = call.op.substr(0, 2);
  const bool lacks_32_and_64 = relation == "Le" || relation == "Eq" || relation == "Ne";
  const bool is_refused = (lacks_32_and_64 && (has(ACL_UINT32) || has(ACL_UINT64))) ||
                          ((relation == "Eq" || relation == "Ne") && has(ACL_UINT16)) ||
                          (relation[0] == 'L' && is_complex(out.dtype));
  return is_refused ? kBadArgument : 0;
}

// An invalid call that an A2 answers in its own way, known by our library's message about it.
struct OtherAnswer {
  std::regex message;
  aclnnStatus status;
};

OtherAnswer complex_scalar() { return {std::regex("LtScalar.*: other has dtype complex"), 0}; }

void answer_bad_call(Answer& answer, const std::vector<OtherAnswer>& others) {
  const char* message = aclGetRecentErrMsg();
  for (const auto& [pattern, status] : others) {
    if (message != nullptr && std::regex_search(message, pattern)) answer.status = status;
  }
}

void prepare_as_an_a2(Answer& answer) {
  static const std::vector<OtherAnswer> others = {
      complex_scalar(),
      {std::regex("(Sinc|LogSpace|Linspace).*: (self|selfRef|start|end|out|result) is null"),
       kInnerError},
      {std::regex("LtScalar.*: (self|selfRef|other) is null"), kInnerError},
      {std::regex("LogSpace.*: .* elements, but steps"), kInnerError},
      {std::regex("LogSpace.*: (start|end) has dtype"), 0},
      {std::regex("Lerp.* has rank 9"), 0}};
  if (answer.call == nullptr) return answer_bad_call(answer, others);
  answer.status = a2_status(*answer.call);
  if (answer.status != 0) aclDestroyAclOpExecutor(*answer.executor);
}

}  // namespace

Behaviours habits_of_an_a2() {
  const auto in_style = [](const char* op, const Style& style) {
    return Behaviour{op, [style](const Call& call) { run_textbook_in(style, call); }};
  };
  const auto takes_complex = [](Answer& answer) {
    if (answer.call == nullptr) answer_bad_call(answer, {complex_scalar()});
  };
  return {{"linspace_doubles", in_style("Linspace", {.in_own_type = true, .doubles = true})},
          {"sine_ends_at_1e7", in_style("Sinc", {.largest_angle = kLargestAngle})},
          {"takes_a_complex_scalar", {.op = "LtScalar", .prepare = takes_complex}},
          {"sound_a2",
           {.op = "",
            .launch = launch_as_an_a2,
            .prepare = prepare_as_an_a2,
            .takes_any_precision = true}}};
}

}  // namespace planted
