// These operators combine the members of a list, which broadcast together.
#include "torch/table/table.h"

namespace aclnn::pytorch {
namespace {

// The sum has the first member's dtype.
at::Tensor sum_members(at::TensorList members) {
  const at::ScalarType type = members.front().scalar_type();
  at::Tensor sum = widen(members.front());
  for (const at::Tensor& member : members.slice(1)) sum = sum + widen(member.to(type));
  return sum.to(type);
}

// Members of rank 0 count in the promotion like any other.
at::Tensor choose_among(at::TensorList members,
                        at::Tensor (*choose)(const at::Tensor&, const at::Tensor&)) {
  at::ScalarType type = members.front().scalar_type();
  for (const at::Tensor& member : members) type = at::promoteTypes(type, member.scalar_type());
  at::Tensor chosen = members.front().to(type);
  for (const at::Tensor& member : members.slice(1)) chosen = choose(chosen, member.to(type));
  return chosen;
}

}  // namespace

GENERAL(AddN, broadcast_shape(call), sum_members(tensors), TENSORS(tensors), OUTPUT(out));
GENERAL(MaxN, broadcast_shape(call), choose_among(tensors, at::maximum), TENSORS(tensors),
        OUTPUT(out));
GENERAL(MinN, broadcast_shape(call), choose_among(tensors, at::minimum), TENSORS(tensors),
        OUTPUT(out));
GENERAL(Sum, broadcast_shape(call), sum_members(tensors), TENSORS(tensors), OUTPUT(out));

}  // namespace aclnn::pytorch
