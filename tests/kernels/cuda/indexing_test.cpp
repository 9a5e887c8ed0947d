// Division, cutting into launches, the choice of path, and addresses beyond 32 bits.
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <random>

#include "cuda/run.h"

namespace aclnn::cuda {
namespace {

constexpr int64_t k2To31 = int64_t{1} << 31;
constexpr int64_t k2To32 = int64_t{1} << 32;

// Address space whose pages cost nothing until they are written.
std::shared_ptr<int64_t> reserve(int64_t elements) {
  const size_t bytes = elements * sizeof(int64_t);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<int64_t*>(memory), [bytes](int64_t* start) { munmap(start, bytes); }};
}

Plan plan_of(const std::vector<int64_t>& shape, const Operand& out,
             const std::vector<Operand>& inputs = {}) {
  Plan plan{.rank = static_cast<int>(shape.size()), .elements = 1, .out = out};
  std::ranges::copy(shape, plan.shape.begin());
  for (const int64_t size : shape) plan.elements *= size;
  for (const Operand& input : inputs) plan.inputs[plan.input_count++] = input;
  return plan;
}

struct Iota {
  using In = int64_t;
  using Out = int64_t;
  static constexpr int kInputs = 0;
  int64_t operator()(int64_t index) const { return index; }
  std::array<int64_t, 2> pack(int64_t first) const { return {first, first + 1}; }
};

struct Copy {
  using In = int64_t;
  using Out = int64_t;
  static constexpr int kInputs = 1;
  int64_t operator()(std::array<int64_t, 1> inputs) const { return inputs[0]; }
};

struct Increment {
  using In = int64_t;
  using Out = int64_t;
  static constexpr int kInputs = 1;
  int64_t operator()(std::array<int64_t, 1> inputs) const { return inputs[0] + 1; }
};

TEST(CudaIntDivider, IsExactAroundMultiples) {
  std::mt19937_64 random(1);
  std::vector<int64_t> values = {k2To31 - 1, k2To31};
  for (int bit = 1; bit < 31; ++bit) {
    for (const int64_t step : {-1, 0, 1}) values.push_back((int64_t{1} << bit) + step);
    for (int i = 0; i < 300; ++i)
      values.push_back(1 + static_cast<int64_t>(random() >> (64 - bit)));
  }
  for (const int64_t value : values) {
    const IntDivider divisor(value);
    const int64_t top = (k2To31 - 1) / value * value;
    for (const int64_t dividend : {int64_t{0}, value - 1, value, top - 1, top, k2To31 - 1}) {
      if (dividend < 0 || dividend >= k2To31) continue;
      ASSERT_EQ(divisor.quotient(dividend), dividend / value) << dividend << " / " << value;
      ASSERT_EQ(divisor.remainder(dividend), dividend % value) << dividend << " % " << value;
    }
  }
}

TEST(CudaSplit, CoversEachElementOnceAtAnyLimit) {
  for (const int64_t limit : {1, 7, 64, 130, 131, 400, 1000, 2000}) {
    std::vector<int64_t> out(size_t{3} * 5 * 131, -1);
    int64_t next = 0;
    for (const Chunk& chunk :
         split(plan_of({3, 5, 131}, {out.data(), ACL_INT64, {655, 131, 1}}), limit)) {
      ASSERT_EQ(chunk.first, next);
      ASSERT_LE(chunk.plan.elements, limit);
      next += chunk.plan.elements;
      launch(StridedKernel(chunk, Iota{}), nullptr);
    }
    ASSERT_EQ(next, std::ssize(out));
    for (int64_t i = 0; i < next; ++i) ASSERT_EQ(out[i], i) << "limit " << limit;
  }
}

TEST(CudaSlices, CoverEachElementOnceWhicheverDimensionIsCut) {
  const std::vector<std::vector<int64_t>> shapes = {
      {1}, {5}, {257}, {1031}, {5, 7}, {259, 3}, {3, 259}, {2, 3, 2}, {2, 261, 3}, {3, 2, 9, 5}};
  for (const std::vector<int64_t>& shape : shapes) {
    Plan plan = plan_of(shape, {nullptr, ACL_INT64, {}});
    int64_t stride = 1;
    for (int dim = plan.rank; dim-- > 0; stride *= shape[dim]) plan.out.strides[dim] = stride;
    std::vector<int64_t> out(2 * plan.elements, -1);
    plan.out.data = out.data();
    run_strided(plan, Iota{}, nullptr);
    plan.inputs[plan.input_count++] = plan.out;
    run_strided(plan, Increment{}, nullptr);
    for (int64_t i = 0; i < std::ssize(out); ++i) {
      ASSERT_EQ(out[i], i < plan.elements ? i + 1 : -1) << testing::PrintToString(shape);
    }
  }
}

// The last slice may be thinner than the first, and then it ends before the last block.
uint32_t block_of_last_strided_element(const Plan& plan) {
  const Slices slices = make_slices(plan, kSlices<int64_t>);
  const uint32_t place = slices.spacing.remainder(slices.period - 1);
  return (slices.first.cells - slices.spacing.value() + place) / kThreads;
}

// Runs the last block of each launch, and those that write its first and its last element.
template <class Kernel>
void expect_seams_are_written(Plan plan) {
  const auto memory = reserve(plan.elements + 1);
  const int64_t* out = memory.get();
  plan.out.data = memory.get();
  int64_t next = 0;
  for (const Chunk& chunk : split(plan)) {
    const Kernel kernel(chunk, Iota{});
    ASSERT_LT(kernel.blocks(), k2To31);
    emulate_block(kernel, 0);
    emulate_block(kernel, kernel.blocks() - 1);
    if constexpr (std::is_same_v<Kernel, StridedKernel<Iota>>) {
      emulate_block(kernel, block_of_last_strided_element(chunk.plan));
    }
    EXPECT_EQ(out[next], next);
    next += chunk.plan.elements;
    EXPECT_EQ(out[next - 1], next - 1);
    EXPECT_EQ(out[next], 0) << "written past the chunk";
  }
  EXPECT_EQ(next, plan.elements);
}

TEST(CudaSplit, ReachesPast31And32Bits) {
  for (const Plan& plan : {plan_of({k2To31 + 5}, {nullptr, ACL_INT64, {1}}),
                           plan_of({k2To32 + 5}, {nullptr, ACL_INT64, {1}}),
                           plan_of({70001, 70002}, {nullptr, ACL_INT64, {70002, 1}}),
                           plan_of({3, k2To31 + 6}, {nullptr, ACL_INT64, {k2To31 + 6, 1}})}) {
    expect_seams_are_written<PackedKernel<Iota>>(plan);
    expect_seams_are_written<StridedKernel<Iota>>(plan);
  }
}

TEST(CudaTiles, ReachOffsetsPast32Bits) {
  constexpr int64_t kTileSize = 40;
  constexpr int64_t kPitch = int64_t{1} << 27;
  const auto in = reserve(kTileSize * kPitch);
  const auto out = reserve(kTileSize * kPitch);
  const auto cell = [](const auto& memory, int64_t line, int64_t place) -> int64_t& {
    return memory.get()[line * kPitch + place];
  };
  for (int64_t i = 0; i < kTileSize * kTileSize; ++i)
    cell(in, i % kTileSize, i / kTileSize) = i + 1;
  ASSERT_TRUE(try_tiled(plan_of({kTileSize, kTileSize}, {out.get(), ACL_INT64, {kPitch, 1}},
                                {{in.get(), ACL_INT64, {1, kPitch}}}),
                        Copy{}, nullptr));
  for (int64_t i = 0; i < kTileSize * kTileSize; ++i)
    ASSERT_EQ(cell(out, i / kTileSize, i % kTileSize), i + 1);
}

TEST(CudaSlices, ReachOffsetsPast32Bits) {
  constexpr int64_t kCount = 7;
  constexpr int64_t kStride = int64_t{1} << 29;
  const auto in = reserve(kCount * kStride);
  const auto out = reserve(kCount * kStride);
  for (int64_t i = 0; i < kCount; ++i) in.get()[i * kStride] = i + 1;
  run_strided(
      plan_of({kCount}, {out.get(), ACL_INT64, {kStride}}, {{in.get(), ACL_INT64, {kStride}}}),
      Copy{}, nullptr);
  for (int64_t i = 0; i < kCount; ++i) ASSERT_EQ(out.get()[i * kStride], i + 1);
}

class CudaPath : public testing::Test {
 protected:
  // Of a matrix of fp16 with a contiguous output.
  std::string path(int64_t rows, int64_t columns, const Dims& strides, int offset = 0) {
    const Plan plan = plan_of({rows, columns}, {memory_.data(), ACL_FLOAT16, {columns, 1}},
                              {{memory_.data() + offset, ACL_FLOAT16, strides}});
    if (has_packed_rows(plan, kWidth<Float16>)) return "packed";
    return arrange_for_tiles(plan) ? "tiled" : "strided";
  }

 private:
  alignas(kPackBytes) std::array<Float16, 16> memory_{};
};

TEST_F(CudaPath, IsPackedForAlignedAndBroadcastRows) {
  EXPECT_EQ(path(100, 64, {72, 1}), "packed");
  EXPECT_EQ(path(100, 64, {72, 1}, 8), "packed");
  EXPECT_EQ(path(100, 64, {0, 1}), "packed");
  EXPECT_EQ(path(100, 64, {1, 0}, 1), "packed");
}

TEST_F(CudaPath, IsTiledForAnyTransposeThatIsNotThin) {
  EXPECT_EQ(path(128, 64, {1, 128}), "tiled");
  EXPECT_EQ(path(99, 63, {1, 99}, 1), "tiled");
  EXPECT_EQ(path(2, 64, {1, 2}), "strided");
  EXPECT_EQ(path(64, 2, {1, 64}), "strided");
}

TEST_F(CudaPath, IsStridedWhereAPackWouldBeMisaligned) {
  EXPECT_EQ(path(100, 64, {72, 1}, 4), "strided");
  EXPECT_EQ(path(100, 64, {68, 1}), "strided");
  EXPECT_EQ(path(100, 60, {64, 1}), "strided");
  EXPECT_EQ(path(100, 64, {128, 2}), "strided");
}

TEST(CudaEmulationDeathTest, TrapsAMisalignedPack) {
  alignas(kPackBytes) std::array<float, 8> memory{};
  EXPECT_DEATH(store(&memory[1], Pack<float>{}), "");
}

}  // namespace
}  // namespace aclnn::cuda
