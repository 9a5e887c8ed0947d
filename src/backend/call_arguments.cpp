#include "backend/call_arguments.h"

#include <ffi.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <list>
#include <stdexcept>

#include "backend/device.h"
#include "base/worker_state.h"
#include "tensor/element.h"

namespace opgauge {
namespace {

ffi_type* ffi_type_of(const Argument& argument) {
  if (!argument.is_number() && argument.role != Role::kDtype) return &ffi_type_pointer;
  const DType type = argument.c_type;
  if (!is_integral(type)) return type == DType::kFp32 ? &ffi_type_float : &ffi_type_double;
  const std::array signed_types = {&ffi_type_sint8, &ffi_type_sint16, &ffi_type_sint32,
                                   &ffi_type_sint64};
  const std::array unsigned_types = {&ffi_type_uint8, &ffi_type_uint16, &ffi_type_uint32,
                                     &ffi_type_uint64};
  return (lowest_of(type) < 0 ? signed_types : unsigned_types).at(std::countr_zero(size_of(type)));
}

aclnnStatus do_nothing() { return ACL_SUCCESS; }

// Each word holds the bits of one parameter in its low bytes.
CallArguments::Answer call_with(void* function, std::vector<ffi_type*> types,
                                std::vector<uint64_t> words) {
  ffi_cif signature;
  if (ffi_prep_cif(&signature, FFI_DEFAULT_ABI, types.size(), &ffi_type_sint32, types.data()) !=
      FFI_OK) {
    throw std::logic_error("libffi rejects the signature");
  }
  std::vector<void*> values(words.size());
  const auto time = [&](void (*callee)()) -> CallArguments::Answer {
    std::ranges::transform(words, values.begin(), [](uint64_t& word) { return &word; });
    ffi_sarg status = 0;
    const auto start = std::chrono::steady_clock::now();
    ffi_call(&signature, callee, &status, values.data());
    const std::chrono::duration<double, std::micro> taken =
        std::chrono::steady_clock::now() - start;
    return {static_cast<aclnnStatus>(status), taken.count()};
  };
  // libffi takes about as long as a quick phase 1 does, so its time is measured and taken off. The
  // first empty call only fetches its code.
  time(FFI_FN(do_nothing));
  const double overhead = time(FFI_FN(do_nothing)).microseconds;
  enter_phase(Phase::kOne);
  const auto [status, microseconds] = time(FFI_FN(function));
  enter_phase(Phase::kOutside);
  return {status, microseconds > overhead ? microseconds - overhead : microseconds};
}

aclDataType acl_type(DType dtype) { return static_cast<aclDataType>(acl_code_of(dtype)); }

aclTensor* make_tensor(const Api& api, const RawArgument& raw, void* address) {
  // These arrays end with the call, as a caller's arrays usually do.
  const View view = raw.view;
  const Shape storage = raw.storage;
  aclTensor* tensor = api.aclCreateTensor(
      view.shape.data(), view.shape.size(), acl_type(raw.dtype), view.strides.data(), view.offset,
      raw.has_private_format ? ACL_FORMAT_FRACTAL_NZ : ACL_FORMAT_ND, storage.data(),
      storage.size(), raw.has_null_data ? nullptr : address);
  if (tensor == nullptr) throw Refusal("aclCreateTensor refused " + raw.argument->name);
  return tensor;
}

using OwnedScalar = std::unique_ptr<aclScalar, decltype(Api::aclDestroyScalar)>;

OwnedScalar make_scalar(const Api& api, const RawArgument& raw, Value<Number> value) {
  const DType part = part_of(raw.dtype);
  const std::array<uint64_t, 2> parts = {encode(part, value.real()), encode(part, value.imag())};
  alignas(16) std::array<std::byte, 16> bytes{};
  store_low_bytes(parts, size_of(part), bytes.data(), size_of(part));
  OwnedScalar scalar(api.aclCreateScalar(bytes.data(), acl_type(raw.dtype)), api.aclDestroyScalar);
  if (!scalar) throw Refusal("aclCreateScalar refused " + raw.argument->name);
  return scalar;
}

// The runtime needs such a call only for an operator that takes that kind of argument.
template <class Object, class Item, class Destroy>
std::unique_ptr<Object, Destroy> make_array(const char* name,
                                            Object* (*create)(const Item*, uint64_t),
                                            Destroy destroy, const Item* items, size_t count) {
  if (create == nullptr || destroy == nullptr)
    throw Refusal(std::string("the runtime lacks ") + name);
  std::unique_ptr<Object, Destroy> array(create(items, count), destroy);
  if (!array) throw Refusal(std::string(name) + " refused its items");
  return array;
}

// A list owns its scalars.
std::shared_ptr<void> make_scalar_list(const Api& api, const RawArgument& raw) {
  std::vector<OwnedScalar> owned;
  std::vector<const aclScalar*> items;
  for (const Number item : numbers_of_array(raw.text))
    items.push_back(owned.emplace_back(make_scalar(api, raw, item)).get());
  auto list = make_array("aclCreateScalarList", api.aclCreateScalarList, api.aclDestroyScalarList,
                         items.data(), items.size());
  for (OwnedScalar& scalar : owned) std::ignore = scalar.release();
  return list;
}

std::shared_ptr<void> make_array(const Api& api, const RawArgument& raw) {
  if (raw.argument->role == Role::kScalars) return make_scalar_list(api, raw);
  if (raw.argument->role == Role::kFloats) {
    std::vector<float> floats;
    for (const Number item : numbers_of_array(raw.text))
      floats.push_back(static_cast<float>(nearest_in(DType::kFp32, item)));
    return make_array("aclCreateFloatArray", api.aclCreateFloatArray, api.aclDestroyFloatArray,
                      floats.data(), floats.size());
  }
  const std::vector<int64_t> items = items_of_array(raw.text);
  if (raw.argument->role == Role::kInts)
    return make_array("aclCreateIntArray", api.aclCreateIntArray, api.aclDestroyIntArray,
                      items.data(), items.size());
  std::array<bool, kMostItems> flags{};
  std::ranges::copy(items, flags.begin());
  return make_array("aclCreateBoolArray", api.aclCreateBoolArray, api.aclDestroyBoolArray,
                    flags.data(), items.size());
}

}  // namespace

CallArguments::CallArguments(const Api& api, std::vector<RawArgument> arguments,
                             const std::vector<void*>& addresses)
    : api_(api), arguments_(std::move(arguments)) {
  owned_tensors_.reserve(arguments_.size());
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const RawArgument& raw = arguments_[i];
    const bool is_made = raw.argument->is_tensor() && !raw.is_null && !raw.same_object_as;
    tensors_.push_back(is_made ? make_tensor(api, raw, addresses[i]) : nullptr);
    owned_tensors_.emplace_back(tensors_.back(), api.aclDestroyTensor);
  }
  for (size_t i = 0; i < arguments_.size(); ++i) {
    if (argument(i).starts_a_list() && !arguments_[i].is_null) make_list(i);
  }
}

void CallArguments::make_list(size_t first) {
  std::vector<const aclTensor*> members(&tensors_[first], &tensors_[first] + kMostMembers);
  std::erase(members, nullptr);
  lists_.emplace(first, make_array("aclCreateTensorList", api_.aclCreateTensorList,
                                   api_.aclDestroyTensorList, members.data(), members.size()));
  for (auto& member : std::span(owned_tensors_).subspan(first, kMostMembers))
    std::ignore = member.release();
}

aclTensor* CallArguments::tensor(size_t i) const {
  return tensors_[arguments_[i].same_object_as.value_or(i)];
}

CallArguments::Answer CallArguments::pass_to(void* function, uint64_t* workspace_size,
                                             aclOpExecutor** executor) const {
  const auto bits_of = [](auto* pointer) { return reinterpret_cast<uintptr_t>(pointer); };
  std::vector<OwnedScalar> scalars;
  std::list<std::string> strings;
  std::vector<std::shared_ptr<void>> arrays;
  std::vector<ffi_type*> types;
  std::vector<uint64_t> words;
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const RawArgument& raw = arguments_[i];
    if (!raw.is_passed) continue;
    types.push_back(ffi_type_of(*raw.argument));
    uint64_t& word = words.emplace_back();
    if (lists_.contains(i)) {
      word = bits_of(lists_.at(i).get());
    } else if (raw.is_null || raw.argument->is_tensor()) {
      word = bits_of(tensor(i));
    } else if (raw.argument->is_array()) {
      word = bits_of(arrays.emplace_back(make_array(api_, raw)).get());
    } else if (raw.argument->role == Role::kScalar) {
      word = bits_of(scalars.emplace_back(make_scalar(api_, raw, {raw.value, raw.imag})).get());
    } else if (raw.argument->role == Role::kString) {
      word = bits_of(strings.emplace_back(unescape_string(raw.text)).data());
    } else {
      word = encode(raw.argument->c_type, raw.value);
    }
  }
  words.insert(words.end(), {bits_of(workspace_size), bits_of(executor)});
  types.resize(words.size(), &ffi_type_pointer);
  return call_with(function, std::move(types), std::move(words));
}

}  // namespace opgauge
