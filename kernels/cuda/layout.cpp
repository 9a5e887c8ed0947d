#include "cuda/layout.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include "api/dtype.h"

namespace aclnn::cuda {
namespace {

// Cuts fall on multiples of this, so that they keep packs aligned and tiles whole.
constexpr int64_t kCutMultiple = 64;

// A thinner tile would be mostly empty.
constexpr int64_t kMinTiledExtent = 8;

auto inputs_of(auto& plan) { return std::span(plan.inputs).first(plan.input_count); }

void skip(Operand& operand, int dim, int64_t count) {
  operand.data =
      static_cast<std::byte*>(operand.data) + count * operand.strides[dim] * size_of(operand.dtype);
}

// The dimensions before `dim` have size 1.
void split_along(const Chunk& whole, int dim, int64_t max_elements, std::vector<Chunk>& chunks) {
  if (whole.plan.elements <= max_elements) {
    chunks.push_back(whole);
    return;
  }
  const int64_t size = whole.plan.shape[dim];
  const int64_t inner = whole.plan.elements / size;
  int64_t length = std::max<int64_t>(1, max_elements / inner);
  if (length > kCutMultiple) length -= length % kCutMultiple;
  for (int64_t start = 0; start < size; start += length) {
    Chunk chunk = {.plan = whole.plan, .first = whole.first + start * inner};
    chunk.plan.shape[dim] = std::min(length, size - start);
    chunk.plan.elements = chunk.plan.shape[dim] * inner;
    skip(chunk.plan.out, dim, start);
    for (Operand& input : inputs_of(chunk.plan)) skip(input, dim, start);
    split_along(chunk, dim + 1, max_elements, chunks);
  }
}

Plan swap_dimensions(Plan plan, int a, int b) {
  std::swap(plan.shape[a], plan.shape[b]);
  std::swap(plan.out.strides[a], plan.out.strides[b]);
  for (Operand& input : inputs_of(plan)) std::swap(input.strides[a], input.strides[b]);
  return plan;
}

}  // namespace

std::vector<Chunk> split(const Plan& plan, int64_t max_elements) {
  std::vector<Chunk> chunks;
  split_along({.plan = plan, .first = 0}, 0, max_elements, chunks);
  return chunks;
}

ByteStrides byte_strides(const Plan& plan, int dim, int64_t steps) {
  const auto bytes = [&](const Operand& operand) {
    return steps * operand.strides[dim] * size_of(operand.dtype);
  };
  ByteStrides strides{.out = bytes(plan.out), .inputs = {}};
  for (int k = 0; k < plan.input_count; ++k) strides.inputs[k] = bytes(plan.inputs[k]);
  return strides;
}

AddressCalculator make_address_calculator(const Plan& plan, int64_t columns, int64_t rows) {
  AddressCalculator calculator{.rank = plan.rank, .cells = 1};
  calculator.origin.out = static_cast<std::byte*>(plan.out.data);
  for (int k = 0; k < plan.input_count; ++k) {
    calculator.origin.inputs[k] = static_cast<std::byte*>(plan.inputs[k].data);
  }
  for (int dim = 0; dim < plan.rank; ++dim) {
    const int64_t span = dim == plan.rank - 1 ? columns : dim == plan.rank - 2 ? rows : 1;
    calculator.shape[dim] = IntDivider(static_cast<uint32_t>(divide_up(plan.shape[dim], span)));
    calculator.cells *= calculator.shape[dim].value();
    calculator.strides[dim] = byte_strides(plan, dim, span);
  }
  return calculator;
}

Slices make_slices(const Plan& plan, int64_t count) {
  // An outer dimension is best, since neighbouring threads then stay on neighbouring elements.
  const auto shape = std::span(plan.shape).first(plan.rank);
  auto cut = std::ranges::find_if(shape, [&](int64_t size) { return size >= count; });
  if (cut == shape.end()) cut = std::ranges::max_element(shape);
  const auto dim = static_cast<int>(cut - shape.begin());
  const int64_t inner = std::reduce(cut + 1, shape.end(), int64_t{1}, std::multiplies());

  int64_t thickness = divide_up(*cut, count);
  if (thickness > kCutMultiple) thickness = divide_up(thickness, kCutMultiple) * kCutMultiple;
  Plan first = plan;
  first.shape[dim] = std::min(thickness, *cut);
  return {.first = make_address_calculator(first),
          .strides = byte_strides(plan, dim, first.shape[dim]),
          .spacing = IntDivider(static_cast<uint32_t>(first.shape[dim] * inner)),
          .period = static_cast<uint32_t>(*cut * inner)};
}

bool has_dtypes(const Plan& plan, aclDataType inputs, aclDataType out) {
  const auto matches = [&](const Operand& input) { return input.dtype == inputs; };
  return plan.out.dtype == out && std::ranges::all_of(inputs_of(plan), matches);
}

bool packs_along(const Plan& plan, const Operand& operand, int dim, int width) {
  for (int other = 0; other < plan.rank; ++other) {
    if (other != dim && operand.strides[other] % width != 0) return false;
  }
  const int64_t pack_bytes = width * size_of(operand.dtype);  // It is a power of two.
  return operand.strides[dim] == 1 &&
         (reinterpret_cast<uintptr_t>(operand.data) & (pack_bytes - 1)) == 0;
}

bool packs_or_broadcasts(const Plan& plan, const Operand& operand, int width) {
  const int last = plan.rank - 1;
  return operand.strides[last] == 0 || packs_along(plan, operand, last, width);
}

bool has_packed_rows(const Plan& plan, int width) {
  const int last = plan.rank - 1;
  const auto packs = [&](const Operand& input) { return packs_or_broadcasts(plan, input, width); };
  return (plan.rank == 1 || plan.shape[last] % width == 0) &&
         packs_along(plan, plan.out, last, width) && std::ranges::all_of(inputs_of(plan), packs);
}

bool is_transposed(const Plan& plan, const Operand& input) {
  return input.strides[plan.rank - 2] == 1 && input.strides[plan.rank - 1] > 1;
}

std::optional<Plan> arrange_for_tiles(const Plan& plan) {
  if (plan.shape[plan.rank - 1] < kMinTiledExtent) return std::nullopt;
  for (int dim = plan.rank - 2; dim >= 0; --dim) {
    if (plan.shape[dim] < kMinTiledExtent) continue;
    const Plan arranged = swap_dimensions(plan, dim, plan.rank - 2);
    const auto transposed = [&](const Operand& input) { return is_transposed(arranged, input); };
    if (std::ranges::any_of(inputs_of(arranged), transposed)) return arranged;
  }
  return std::nullopt;
}

}  // namespace aclnn::cuda
