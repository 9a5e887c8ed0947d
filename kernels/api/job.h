// An operator's tensors become a plan by broadcasting, and by ordering and merging dimensions.
#pragma once

#include <array>
#include <initializer_list>

#include "api/arguments.h"
#include "api/plan.h"

namespace aclnn {

// A job is a plan and the tensors whose memory it runs on, which may change between runs.
struct Job {
  Plan plan;
  TensorArgument out;
  std::array<TensorArgument, kMaxInputs> inputs;
};

// This checks the views, and that `out` has the shape to which the inputs broadcast. With no
// inputs, `out` may have any shape and keeps its row-major order.
Job make_job(Op op, aclDataType common, std::initializer_list<TensorArgument> inputs,
             TensorArgument out);

// This checks the view, and that no two of its elements share an address.
void require_valid_output(TensorArgument out);

}  // namespace aclnn
