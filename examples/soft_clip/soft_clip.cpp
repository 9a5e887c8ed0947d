// This library has one custom operator: out = limit * tanh((x + bias) / limit). It links to
// libaclnn_cpu.so, which supplies the runtime. docs/tutorial.md builds and tests it.
#include <acl/acl.h>
#include <aclnn/opdev/op_errno.h>

#include <cmath>

#include "support.h"

namespace {

using example::View;

float load(const View& tensor, int64_t index, const example::Shape& over) {
  const void* element = tensor.at(index, over);
  if (tensor.dtype == ACL_FLOAT) return *static_cast<const float*>(element);
  return aclFloat16ToFloat(*static_cast<const aclFloat16*>(element));
}

void store(const View& tensor, int64_t index, float value) {
  void* element = tensor.at(index, tensor.shape);
  if (tensor.dtype == ACL_FLOAT) {
    *static_cast<float*>(element) = value;
  } else {
    *static_cast<aclFloat16*>(element) = aclFloatToFloat16(value);
  }
}

float soft_clip(float x, float bias, float limit) {
  const float scaled = (x + bias) / limit;
#ifdef SOFT_CLIP_BUG
  // This tanh is accurate on everyday inputs. Above 44.4 it divides infinity by infinity.
  const double grown = std::expm1(2 * scaled);
  return limit * static_cast<float>(grown / (grown + 2));
#else
  return limit * std::tanh(scaled);
#endif
}

bool is_valid(const View& x, const View& bias, const View& out) {
  return (x.dtype == ACL_FLOAT16 || x.dtype == ACL_FLOAT) && bias.dtype == x.dtype &&
         out.dtype == x.dtype && example::broadcast(x.shape, bias.shape) == out.shape;
}

void compute(const View& x, const View& bias, float limit, const View& out) {
  for (int64_t i = 0, count = out.count(); i < count; ++i)
    store(out, i, soft_clip(load(x, i, out.shape), load(bias, i, out.shape), limit));
}

}  // namespace

// Phase 1 checks the arguments and plans the work.
extern "C" aclnnStatus aclnnSoftClipGetWorkspaceSize(const aclTensor* x, const aclTensor* bias,
                                                     double limit, aclTensor* out,
                                                     uint64_t* workspace_size,
                                                     aclOpExecutor** executor) {
  if (x == nullptr || bias == nullptr || out == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  if (!is_valid(View(x), View(bias), View(out))) return ACLNN_ERR_PARAM_INVALID;
  const auto work = [=] { compute(View(x), View(bias), static_cast<float>(limit), View(out)); };
  return example::make_executor(work, workspace_size, executor);
}

// Phase 2 does the work.
extern "C" aclnnStatus aclnnSoftClip(void* /*workspace*/, uint64_t /*workspace_size*/,
                                     aclOpExecutor* executor, aclrtStream /*stream*/) {
  return example::run_executor(executor);
}
