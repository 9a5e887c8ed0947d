#include "check/second_call.h"

#include <algorithm>
#include <numeric>

#include "ops/input_data.h"
#include "ops/shapes.h"

namespace opgauge {
namespace {

// This is room for 32 elements of the widest type, and for what a kernel may write past them.
constexpr size_t kBytesForATensor = 1024;

// With no size above 2, sizes that were equal still are, and most that were divisible are too.
std::optional<Case> in_small(Case test_case) {
  const int64_t most = element_count(test_case.first_tensor().shape) > 16 ? 2 : 1;
  std::vector<Stated> stated;
  for (Operand& operand : test_case.operands) {
    for (int64_t& size : operand.shape) size = std::min(size, most);
    operand.layout = {};
    operand.alias.reset();
    const Argument& argument = test_case.op->arguments[test_case.index_of(operand)];
    stated.push_back(
        {argument.is_tensor() ? std::optional(operand.shape) : std::nullopt,
         !argument.is_size() && find_rule(test_case.op->defaults, argument) == nullptr});
    if (operand.argument->role == Role::kValue && !is_integral(argument.c_type))
      operand.value = operand.passed_value() == 1 ? 0.5 : 1;
  }
  if (shape_inputs(test_case, stated) || shape_outputs(test_case)) return std::nullopt;
  const auto fits = [](const Operand& operand) {
    return element_count(operand.shape) * size_of(operand.dtype) <= kBytesForATensor / 2;
  };
  return std::ranges::all_of(test_case.operands, fits) ? std::optional(test_case) : std::nullopt;
}

std::optional<Case> unlike(Case test_case) {
  if (!test_case.op->is_elementwise) return in_small(std::move(test_case));
  const int64_t elements = element_count(test_case.first_output().shape) == 16 ? 32 : 16;
  const size_t counts = counts_of(*test_case.op).size();
  const bool keeps_rank =
      counts > 1 || !std::ranges::all_of(test_case.op->arguments, &Argument::is_shaped_freely);
  Shape shape(keeps_rank ? std::max<size_t>(test_case.first_tensor().shape.size(), 1) : 1, 1);
  shape.back() = elements;
  size_t axis = 0;
  for (Operand& operand : test_case.operands) {
    const Argument& argument = *operand.argument;
    operand.shape = argument.is_shaped_freely() ? shape : Shape(operand.shape.size(), 1);
    operand.layout = {};
    operand.alias.reset();
    // Every type holds 0 and 1. An integer that is passed by value may be a mode, so it stays.
    if (argument.role == Role::kScalar || !is_integral(argument.c_type))
      operand.value = operand.passed_value() == 1 ? 0 : 1;
    if (argument.role == Role::kCount) operand.value = shape.at(axis++);
  }
  return test_case;
}

}  // namespace

SecondCall::SecondCall(const Backend& backend, const Case& model)
    : backend_(backend),
      tensors_(backend.device(), (model.operands.size() + 1) * kBytesForATensor) {
  // An empty case proves no kernel, so the library may still refuse this one in phase 2.
  // Given elements may be indexes or lengths, which other data cannot stand in for.
  std::optional<Case> small =
      model.needs_a_kernel() && !model.has_given_data() ? unlike(model) : std::nullopt;
  if (!small) return;
  case_ = std::move(*small);
  try {
    prepare();
  } catch (const Refusal&) {
    return;  // A case of that kind will judge the refusal.
  }
}

void SecondCall::launch() {
  if (call_) result_ = run();
}

bool SecondCall::is_the_same_alone() {
  if (result_.empty()) return true;
  prepare();
  return run() == result_;
}

std::byte* SecondCall::address_of(const Operand& operand) const {
  return tensors_.data() + (case_.index_of(operand) + 1) * kBytesForATensor;
}

void SecondCall::prepare() {
  std::vector<void*> addresses;
  addresses.reserve(case_.operands.size());
  for (const Operand& operand : case_.operands) addresses.push_back(address_of(operand));
  call_.emplace(backend_, case_, addresses, PreparedCall::Executor::kSingleUse);
}

std::vector<std::byte> SecondCall::run() {
  // Repeated, each of these bytes is an ordinary number in every type.
  constexpr size_t kFirstByte = 0x3C;
  const Device& device = backend_.device();
  std::vector<std::byte> bytes(tensors_.size());
  for (size_t i = 0; i * kBytesForATensor < bytes.size(); ++i) {
    std::fill_n(&bytes[i * kBytesForATensor], kBytesForATensor, std::byte(kFirstByte + i));
  }
  // An input with a domain may be an index or a divisor, so it gets data that it can take.
  for (const Operand* input : case_.inputs()) {
    if (!input->argument->domain) continue;
    std::vector<int64_t> keys(element_count(input->shape));
    std::iota(keys.begin(), keys.end(), 0);
    InputData(case_, *input, 1).generator.fill(keys, &bytes[address_of(*input) - tensors_.data()]);
  }
  device.upload(tensors_.data(), bytes);

  std::optional<DeviceBuffer> workspace;
  const uint64_t size = call_->workspace_size();
  if (size > 0) workspace.emplace(device, size + kBytesForATensor);
  call_->launch(workspace ? workspace->data() : nullptr);
  call_.reset();

  bytes.clear();
  for (const Operand* output : case_.outputs()) {
    const size_t length = element_count(output->shape) * size_of(output->dtype);
    bytes.resize(bytes.size() + length);
    device.download(std::span(bytes).last(length), address_of(*output));
  }
  return bytes;
}

}  // namespace opgauge
