#include "aclnnop/aclnn_logspace.h"
#include "api/executor.h"

namespace aclnn {
namespace {

double to_double(ScalarArgument scalar) {
  return value_of<double>(cast(*scalar.value, ACL_DOUBLE));
}

Job plan_sequence(Op op, ScalarArgument start, ScalarArgument end, int64_t steps,
                  TensorArgument result, DTypeSet result_types) {
  require_present(start, end, result);
  require_dtype(start, kFloatsUpTo32);
  require_dtype(end, kFloatsUpTo32);
  require_dtype(result, result_types);
  if (steps < 0) refuse("steps is ", steps, ", but must not be negative");
  Job job = make_job(op, result->dtype, {}, result);
  if (job.plan.elements != steps) {
    refuse(result.name, " holds ", job.plan.elements, " elements, but steps is ", steps);
  }
  job.plan.sequence = {.start = to_double(start), .end = to_double(end)};
  return job;
}

}  // namespace
}  // namespace aclnn

using namespace aclnn;

aclnnStatus aclnnLogSpaceGetWorkspaceSize(const aclScalar* start, const aclScalar* end,
                                          int64_t steps, double base, const aclTensor* result,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return phase_1(__func__, workspaceSize, executor, [&] {
    Job job = plan_sequence(Op::kLogSpace, {"start", start}, {"end", end}, steps,
                            {"result", result}, kFloatsUpTo32);
    job.plan.sequence.base = base;
    return job;
  });
}

ACLNN_DEFINE_PHASE_2(aclnnLogSpace, Op::kLogSpace)
