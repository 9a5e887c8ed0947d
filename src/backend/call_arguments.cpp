#include "backend/call_arguments.h"

#include <chrono>
#include <variant>

#include "backend/refusal.h"
#include "tensor/element.h"

namespace opgauge {
namespace {

constexpr size_t kMaxArguments = 6;

// A pointer travels as an integer does, so two kinds serve every signature.
using Word = std::variant<int64_t, double>;

// Moves the words into the parameter pack one at a time, then calls with the matching signature.
template <class... Passed>
aclnnStatus invoke(void* function, std::span<const Word> rest, uint64_t* size,
                   aclOpExecutor** executor, Passed... passed) {
  if (rest.empty()) {
    using PhaseOne = aclnnStatus (*)(Passed..., uint64_t*, aclOpExecutor**);
    return reinterpret_cast<PhaseOne>(function)(passed..., size, executor);
  }
  if constexpr (sizeof...(Passed) < kMaxArguments) {
    if (const auto* integer = std::get_if<int64_t>(&rest.front())) {
      return invoke(function, rest.subspan(1), size, executor, passed..., *integer);
    }
    return invoke(function, rest.subspan(1), size, executor, passed..., std::get<double>(rest[0]));
  }
  throw std::logic_error("an operator has more arguments than kMaxArguments");
}

aclDataType acl_type(DType dtype) { return static_cast<aclDataType>(acl_code_of(dtype)); }

aclTensor* make_tensor(const Api& api, const RawArgument& raw, void* address) {
  // These arrays end with the call, as a caller's usually do.
  const View view = raw.view;
  const Shape storage = raw.storage;
  aclTensor* tensor = api.aclCreateTensor(
      view.shape.data(), view.shape.size(), acl_type(raw.dtype), view.strides.data(), view.offset,
      raw.has_private_format ? ACL_FORMAT_FRACTAL_NZ : ACL_FORMAT_ND, storage.data(),
      storage.size(), raw.has_null_data ? nullptr : address);
  if (tensor == nullptr) throw Refusal("aclCreateTensor refused " + raw.argument->name);
  return tensor;
}

aclScalar* make_scalar(const Api& api, const RawArgument& raw) {
  std::array<uint64_t, 2> parts = {encode(part_of(raw.dtype), raw.value), 0};
  aclScalar* scalar = api.aclCreateScalar(parts.data(), acl_type(raw.dtype));
  if (scalar == nullptr) throw Refusal("aclCreateScalar refused " + raw.argument->name);
  return scalar;
}

}  // namespace

CallArguments::CallArguments(const Api& api, std::vector<RawArgument> arguments,
                             const std::vector<void*>& addresses)
    : api_(api), arguments_(std::move(arguments)) {
  tensors_.reserve(arguments_.size());
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const RawArgument& raw = arguments_[i];
    const bool is_made = raw.argument->is_tensor() && !raw.is_null && !raw.same_object_as;
    tensors_.emplace_back(is_made ? make_tensor(api, raw, addresses[i]) : nullptr,
                          api.aclDestroyTensor);
  }
}

aclTensor* CallArguments::tensor(size_t i) const {
  return tensors_[arguments_[i].same_object_as.value_or(i)].get();
}

CallArguments::Answer CallArguments::pass_to(void* function, uint64_t* workspace_size,
                                             aclOpExecutor** executor) const {
  std::vector<std::unique_ptr<aclScalar, decltype(Api::aclDestroyScalar)>> scalars;
  std::vector<Word> words;
  words.reserve(arguments_.size());
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const RawArgument& raw = arguments_[i];
    if (raw.is_null || raw.argument->is_tensor()) {
      words.emplace_back(reinterpret_cast<int64_t>(tensor(i)));
    } else if (raw.argument->role == Role::kScalar) {
      scalars.emplace_back(make_scalar(api_, raw), api_.aclDestroyScalar);
      words.emplace_back(reinterpret_cast<int64_t>(scalars.back().get()));
    } else if (raw.argument->role == Role::kCount) {
      words.emplace_back(static_cast<int64_t>(raw.value));
    } else {
      words.emplace_back(static_cast<double>(raw.value));
    }
  }
  const auto start = std::chrono::steady_clock::now();
  const aclnnStatus status = invoke(function, words, workspace_size, executor);
  const auto stop = std::chrono::steady_clock::now();
  return {status, std::chrono::duration<double, std::micro>(stop - start).count()};
}

}  // namespace opgauge
