// These are the shape rules of the elementwise rows, and the parts that other rules share.
#pragma once

#include "torch/table/operator.h"

namespace aclnn::pytorch {

// Each of these finds its arguments by their place in its operator's signature.
at::DimVector broadcast_shape(Call& call);
at::DimVector arange_shape(Call& call);
at::DimVector eye_shape(Call& call);
at::DimVector fill_shape(Call& call);
at::DimVector prelu_shape(Call& call);
at::DimVector range_shape(Call& call);
at::DimVector scale_shape(Call& call);

template <at::DimVector (*kRule)(Call&)>
Shapes one_shape(Call& call) {
  return {kRule(call)};
}

// A null tensor passes these checks.
void require_rank(const Value& tensor, size_t rank);
void require_shape(const Value& tensor, at::IntArrayRef shape);
void require_broadcast_to(const Value& tensor, at::IntArrayRef shape);

// This returns the shape, which both tensors must have.
at::IntArrayRef common_shape(const Value& first, const Value& second);

}  // namespace aclnn::pytorch
