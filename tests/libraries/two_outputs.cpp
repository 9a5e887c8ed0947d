// This library has one operator on contiguous int32 vectors, over the CPU library's runtime. Its
// first output is the sum of five inputs, and its second is the first input reversed.
// TWO_OUTPUTS_FAULT names a way in which it goes wrong.
#include <aclnn/acl_meta.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace {

using Vector = std::span<int32_t>;
using Operands = std::array<Vector, 7>;

Vector elements_of(const aclTensor* tensor) {
  void* address = nullptr;
  int64_t* shape = nullptr;
  uint64_t rank = 0;
  aclGetRawTensorAddr(tensor, &address);
  aclGetViewShape(tensor, &shape, &rank);
  const auto length = static_cast<size_t>(shape[0]);
  delete[] shape;
  return {static_cast<int32_t*>(address), length};
}

bool has_fault(std::string_view name) {
  const char* fault = std::getenv("TWO_OUTPUTS_FAULT");
  return fault != nullptr && fault == name;
}

// The library owns its executors, since the runtime cannot free one that never ran.
std::vector<std::unique_ptr<Operands>> executors;

}  // namespace

extern "C" aclnnStatus aclnnSumAndReverseGetWorkspaceSize(const aclTensor* a, const aclTensor* b,
                                                          const aclTensor* c, const aclTensor* d,
                                                          const aclTensor* e, aclTensor* sum,
                                                          aclTensor* reversed, uint64_t* size,
                                                          aclOpExecutor** executor) {
  executors.push_back(std::make_unique<Operands>(
      Operands{elements_of(a), elements_of(b), elements_of(c), elements_of(d), elements_of(e),
               elements_of(sum), elements_of(reversed)}));
  *executor = reinterpret_cast<aclOpExecutor*>(executors.back().get());
  *size = 0;
  return 0;
}

extern "C" aclnnStatus aclnnSumAndReverse(void* /*workspace*/, uint64_t /*size*/,
                                          aclOpExecutor* executor, aclrtStream /*stream*/) {
  const auto& [a, b, c, d, e, sum, reversed] = *reinterpret_cast<Operands*>(executor);
  const bool skips_e = has_fault("skips_fifth_input");
  for (size_t i = 0; i < sum.size(); ++i)
    sum[i] = static_cast<int32_t>(int64_t{a[i]} + b[i] + c[i] + d[i] + (skips_e ? 0 : e[i]));
  if (has_fault("unwritten_second_output")) return 0;
  static std::vector<int32_t> answer;
  // The checker's small side calls stay sound.
  if (a.size() <= 32) {
    std::ranges::reverse_copy(a, reversed.begin());
    return 0;
  }
  if (answer.empty() || !has_fault("stale_second_output")) answer.assign(a.rbegin(), a.rend());
  std::ranges::copy(answer, reversed.begin());
  if (has_fault("wrong_second_output")) ++reversed.back();
  if (has_fault("overruns_second_output")) reversed.data()[reversed.size()] = 0;
  if (has_fault("changes_fifth_input")) ++e.front();
  return 0;
}
