#include "aclnnop/aclnn_linspace.h"
#include "aclnnop/aclnn_logspace.h"
#include "api/executor.h"
#include "api/float_environment.h"

namespace aclnn {
namespace {

Job plan_sequence(Op op, ScalarArgument start, ScalarArgument end, DTypeSet end_types,
                  int64_t steps, TensorArgument out, DTypeSet out_types) {
  require_present(start, end, out);
  require_dtype(start, end_types);
  require_dtype(end, end_types);
  require_dtype(out, out_types);
  if (steps < 0) refuse("steps is ", steps, ", but must not be negative");
  Job job = make_job(op, out->dtype, {}, out);
  if (job.plan.elements != steps) {
    refuse(out.name, " holds ", job.plan.elements, " elements, but steps is ", steps);
  }
  if (steps > kMaxSteps) refuse("steps is ", steps, "; the most is ", kMaxSteps);
  return job;
}

}  // namespace
}  // namespace aclnn

using namespace aclnn;

aclnnStatus aclnnLogSpaceGetWorkspaceSize(const aclScalar* start, const aclScalar* end,
                                          int64_t steps, double base, const aclTensor* result,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return phase_1(__func__, "LogSpace", workspaceSize, executor, [&] {
    Job job = plan_sequence(Op::kLogSpace, {"start", start}, {"end", end}, kFloatsUpTo32, steps,
                            {"result", result}, kFloatsUpTo32);
    const DefaultFloatEnvironment environment;
    job.plan.sequence = {
        .start = value_as<double>(*start), .end = value_as<double>(*end), .base = base};
    return job;
  });
}

aclnnStatus aclnnLinspaceGetWorkspaceSize(const aclScalar* start, const aclScalar* end,
                                          int64_t steps, aclTensor* out, uint64_t* workspaceSize,
                                          aclOpExecutor** executor) {
  return phase_1(__func__, "Linspace", workspaceSize, executor, [&] {
    Job job = plan_sequence(Op::kLinspace, {"start", start}, {"end", end}, kReals, steps,
                            {"out", out}, kFloats | kIntegers);
    const DefaultFloatEnvironment environment;
    job.plan.interval = {.start = value_as<long double>(*start),
                         .end = value_as<long double>(*end)};
    return job;
  });
}

ACLNN_DEFINE_PHASE_2(aclnnLogSpace, "LogSpace")
ACLNN_DEFINE_PHASE_2(aclnnLinspace, "Linspace")
