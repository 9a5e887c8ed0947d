// This library has one fused operator. It goes through the keys in blocks, and never holds a whole
// row of scores. README.md says how to build and test it.
#include <acl/acl.h>
#include <aclnn/opdev/op_errno.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "../soft_clip/support.h"
#include "aclnn_fused_attention.h"

namespace {

using example::Shape;
using example::View;
using Floats = std::vector<float>;

uint16_t narrow(aclDataType dtype, float value) {
  if (dtype == ACL_FLOAT16) return aclFloatToFloat16(value);
  const auto bits = std::bit_cast<uint32_t>(value);
  return std::isnan(value) ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

float widen(aclDataType dtype, uint16_t bits) {
  return dtype == ACL_BF16 ? std::bit_cast<float>(uint32_t{bits} << 16) : aclFloat16ToFloat(bits);
}

Floats load(const View& tensor) {
  Floats values(tensor.count());
  for (int64_t i = 0; i < tensor.count(); ++i) {
    const void* element = tensor.at(i, tensor.shape);
    values[i] = tensor.dtype == ACL_FLOAT
                    ? *static_cast<const float*>(element)
                    : widen(tensor.dtype, *static_cast<const uint16_t*>(element));
  }
  return values;
}

void store(const View& tensor, int64_t index, float value) {
  void* element = tensor.at(index, tensor.shape);
  if (tensor.dtype == ACL_FLOAT) {
    *static_cast<float*>(element) = value;
  } else {
    *static_cast<uint16_t*>(element) = narrow(tensor.dtype, value);
  }
}

// This is the softmax of one query so far. Its sums are kept relative to the largest score.
struct RunningSoftmax {
  Floats sums;
  float largest = -HUGE_VALF;
  float total = 0;

  void add(const Floats& scores, const float* values, aclDataType dtype) {
    const float before = std::exchange(largest, std::max(largest, std::ranges::max(scores)));
    // While every score is -inf, there is nothing to take off.
    const float shift = largest == -HUGE_VALF ? 0 : largest;
    const float shrink = std::exp(before - shift);
    total *= shrink;
#ifdef ATTENTION_BUG
    // This saves a pass over the sums when the largest score has hardly grown.
    if (shrink < 0.98F)
#endif
      for (float& sum : sums) sum *= shrink;
    for (const float score : scores) {
      float weight = std::exp(score - shift);
      total += weight;
      // A matrix unit takes the weights in the tensors' own type.
      if (dtype != ACL_FLOAT) weight = widen(dtype, narrow(dtype, weight));
      for (float& sum : sums) sum += weight * *values++;
    }
  }
};

struct Attention {
  View query;
  View key;
  View value;
  std::optional<View> bias;
  float scale;
  bool causal;
  View out;
  View lse;

  bool is_valid() const {
    const aclDataType dtype = query.dtype;
    if (query.shape.size() != 3 || key.shape.size() != 3) return false;
    const Shape rows = {query.shape[0], query.shape[1]};
    return (dtype == ACL_FLOAT16 || dtype == ACL_BF16 || dtype == ACL_FLOAT) &&
           key.dtype == dtype && value.dtype == dtype && out.dtype == dtype &&
           key.shape == Shape{rows[0], key.shape[1], query.shape[2]} && value.shape == key.shape &&
           out.shape == query.shape && lse.dtype == ACL_FLOAT && lse.shape == rows &&
           (!bias || (bias->dtype == dtype && bias->shape == Shape{rows[1], key.shape[1]}));
  }

  void operator()() const {
    constexpr int64_t kBlock = 32;
    const int64_t queries = query.shape[1];
    const int64_t keys = key.shape[1];
    const int64_t depth = query.shape[2];
    const Floats q = load(query);
    const Floats k = load(key);
    const Floats v = load(value);
    const Floats biases = bias ? load(*bias) : Floats();
    for (int64_t row = 0; row < lse.count(); ++row) {
      const int64_t i = row % queries;
      const int64_t head = row / queries * keys * depth;
      const int64_t seen = causal ? std::min(i + 1, keys) : keys;
      const float* own = q.data() + row * depth;
      RunningSoftmax softmax{Floats(depth)};
      for (int64_t start = 0; start < seen; start += kBlock) {
        Floats scores;
        for (int64_t j = start; j < std::min(start + kBlock, seen); ++j) {
          const float dot = std::inner_product(own, own + depth, k.data() + head + j * depth, 0.0F);
          scores.push_back(dot * scale + (bias ? biases[i * keys + j] : 0));
        }
        softmax.add(scores, v.data() + head + start * depth, query.dtype);
      }
      for (int64_t d = 0; d < depth; ++d)
        store(out, row * depth + d, softmax.sums[d] / softmax.total);
      store(lse, row, softmax.largest + std::log(softmax.total));
    }
  }
};

}  // namespace

aclnnStatus aclnnFusedAttentionGetWorkspaceSize(const aclTensor* query, const aclTensor* key,
                                                const aclTensor* value,
                                                const aclTensor* biasOptional, double scale,
                                                bool causal, const aclTensor* attentionOut,
                                                const aclTensor* lseOut, uint64_t* workspaceSize,
                                                aclOpExecutor** executor) {
  for (const aclTensor* tensor : {query, key, value, attentionOut, lseOut}) {
    if (tensor == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
  }
  const Attention attention{
      View(query),
      View(key),
      View(value),
      biasOptional != nullptr ? std::optional(View(biasOptional)) : std::nullopt,
      static_cast<float>(scale),
      causal,
      View(attentionOut),
      View(lseOut)};
  if (!attention.is_valid()) return ACLNN_ERR_PARAM_INVALID;
  return example::make_executor(attention, workspaceSize, executor);
}

aclnnStatus aclnnFusedAttention(void* /*workspace*/, uint64_t /*workspaceSize*/,
                                aclOpExecutor* executor, aclrtStream /*stream*/) {
  return example::run_executor(executor);
}
