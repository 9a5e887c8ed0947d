// A value must not depend on its position, the layout, the thread count or the caller's state.
#include <rapidcheck.h>

#include <algorithm>
#include <cfenv>
#include <numeric>
#include <set>

#include "harness.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace aclnn::test {
namespace {

ACLNN_TEST_ON_EACH_TARGET(Layout);

enum class Op { kLerps, kLerp, kLeScalar, kLtTensor, kSinc };
const std::vector<Op> kOps = {Op::kLerps, Op::kLerp, Op::kLeScalar, Op::kLtTensor, Op::kSinc};

struct Case {
  Op op;
  aclDataType self_type;
  aclDataType other_type;
  aclDataType out_type;
  View self;
  View other;
  View out;
};

// In place if `out` is null.
void apply(const Case& c, aclTensor* self, aclTensor* other, aclTensor* out) {
  const Scalar scalar(c.self_type, 0.7L);
  const bool in_place = out == nullptr;
  switch (c.op) {
    case Op::kLerps:
      (in_place ? inplace_lerps(self, other, scalar) : lerps(self, other, scalar, out)).run();
      break;
    case Op::kLerp:
      (in_place ? inplace_lerp(self, other, other) : lerp(self, other, other, out)).run();
      break;
    case Op::kLeScalar:
      (in_place ? inplace_le_scalar(self, scalar) : le_scalar(self, scalar, out)).run();
      break;
    case Op::kLtTensor:
      (in_place ? inplace_lt_tensor(self, other) : lt_tensor(self, other, out)).run();
      break;
    case Op::kSinc:
      (in_place ? inplace_sinc(self) : sinc(self, out)).run();
      break;
  }
}

// The tensor's values, broadcast to `shape`.
Numbers expand(const Numbers& values, const Shape& own, const Shape& shape) {
  View view{shape, Shape(shape.size(), 0)};
  int64_t stride = 1;
  for (size_t back = 1; back <= own.size(); ++back) {
    if (own[own.size() - back] != 1) view.strides[shape.size() - back] = stride;
    stride *= own[own.size() - back];
  }
  Numbers expanded;
  for (const int64_t offset : view.offsets()) expanded.push_back(values[offset]);
  return expanded;
}

Tensor random_tensor(aclDataType dtype, const View& view, Random& random) {
  return {dtype, view, random_uniform(dtype, view.offsets().size(), 5, random)};
}

// Compares a case with the same values run as flat arrays in reverse order.
testing::AssertionResult matches_flat_run(const Case& c, bool in_place, Random& random) {
  const Tensor self = random_tensor(c.self_type, c.self, random);
  const Tensor other = random_tensor(c.other_type, c.other, random);
  const Tensor out = in_place ? self : Tensor(c.out_type, c.out);

  Numbers self_values = expand(self.read(), c.self.shape, c.out.shape);
  Numbers other_values = expand(other.read(), c.other.shape, c.out.shape);
  std::ranges::reverse(self_values);
  std::ranges::reverse(other_values);
  const Tensor flat = Tensor::empty(c.out_type, self_values.size());
  apply(c, Tensor::of(c.self_type, self_values), Tensor::of(c.other_type, other_values), flat);
  Numbers expected = flat.read();
  std::ranges::reverse(expected);

  apply(c, self, other, in_place ? nullptr : static_cast<aclTensor*>(out));
  if (!out.gaps_hold_junk()) return testing::AssertionFailure() << "a gap was written";
  return all_identical(out.read(), expected);
}

int64_t between(int64_t low, int64_t high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

template <class T>
T one_of(const std::vector<T>& choices) {
  return choices[between(0, std::ssize(choices) - 1)];
}

Shape any_shape() {
  Shape shape;
  int64_t room = 20000;
  for (int64_t rank = between(0, 8); rank > 0; --rank) {
    const int64_t size =
        between(0, 99) == 0 ? 0 : between(1, std::min(room, one_of<int64_t>({1, 3, 3, 20, 600})));
    shape.insert(shape.begin() + between(0, std::ssize(shape)), size);
    room /= std::max<int64_t>(size, 1);
  }
  return shape;
}

// Dimensions in any order, with gaps and an offset.
View any_view(const Shape& shape) {
  std::vector<size_t> order(shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (between(0, 1) == 0) std::ranges::shuffle(order, Random(between(0, 1000)));
  View view{shape, Shape(shape.size()), one_of<int64_t>({0, 0, 1, 7})};
  auto stride = one_of<int64_t>({1, 1, 1, 2, 3});
  for (const size_t dim : order) {
    view.strides[dim] = stride;
    stride = stride * std::max<int64_t>(shape[dim], 1) + one_of<int64_t>({0, 0, 0, 1});
  }
  return view;
}

View any_expanded_view(const Shape& shape) {
  View view = any_view(shape);
  for (int64_t& stride : view.strides) stride = between(0, 5) == 0 ? 0 : stride;
  return view;
}

Shape any_broadcast_of(const Shape& shape) {
  Shape smaller(shape.begin() + between(0, 1) * between(0, std::ssize(shape)), shape.end());
  for (int64_t& size : smaller) size = between(0, 3) == 0 ? 1 : size;
  return smaller;
}

Case any_case(bool in_place) {
  const Op op = one_of(kOps);
  const bool compares = op == Op::kLeScalar || op == Op::kLtTensor;
  const bool blends = op == Op::kLerps || op == Op::kLerp;
  const aclDataType self_type = one_of(blends                  ? kNarrowFloats
                                       : in_place && !compares ? kFloats
                                                               : kReals);
  const aclDataType other_type = blends || between(0, 1) == 0 ? self_type : one_of(kReals);
  const Shape shape = any_shape();
  const View out = any_view(shape);
  Case c{op, self_type, other_type, self_type, out, any_expanded_view(any_broadcast_of(shape)),
         out};
  if (in_place) return c;
  if (op != Op::kLerp) c.out_type = one_of(compares ? kReals : kFloats);
  c.self = any_expanded_view(shape);
  if ((blends || op == Op::kLtTensor) && between(0, 1) == 0) std::swap(c.self, c.other);
  return c;
}

TEST_P(Layout, RandomViewsMatchAFlatRun) {
  for (const bool in_place : {false, true}) {
    EXPECT_TRUE(rc::check([&] {
      Random random(1);
      const testing::AssertionResult result =
          matches_flat_run(any_case(in_place), in_place, random);
      if (!result) RC_FAIL(result.message());
    }));
  }
}

TEST_P(Layout, EveryTailLengthMatches) {
  Random random(1);
  for (const Op op : kOps) {
    for (const aclDataType dtype : kNarrowFloats) {
      for (int64_t length = 1; length <= 135; ++length) {
        const View view{{length}};
        ASSERT_TRUE(
            matches_flat_run({op, dtype, dtype, dtype, view, view, view}, length % 2 == 0, random))
            << length;
      }
    }
  }
}

TEST_P(Layout, LargeTilesMatchOnAnyNumberOfThreads) {
  const std::vector<std::pair<View, View>> pairs = {
      {{{19, 4201}}, {{19, 4201}, {1, 19}}},  // transposed, and wider than a tile
      {{{301, 270}}, {{301, 270}, {1, 303}, 1}},
      {{{2, 3}, {1, 2}}, {{2, 3}}},
      {{{9, 9001}}, {{9001}}},
      {{{9, 9001}, {18004, 2}}, {{9, 1}}},
      {{{20000, 3}}, {{3}}},
      {{{85, 1061}}, {{85, 1061}, {1, 85}}},
      {{{9000, 4}}, {{9000, 1}}},
      {{{900, 37}}, {{900, 1}, {3, 1}}},
      {{{9000, 2, 2}}, {{9000, 1, 2}}}};
  Random random(1);
  int threads = 0;
  for (const auto& [self, other] : pairs) {
    for (const aclDataType dtype : {ACL_INT8, ACL_INT16, ACL_INT32, ACL_INT64}) {
      use_threads(threads++ % 5 + 1);
      EXPECT_TRUE(
          matches_flat_run({Op::kLtTensor, dtype, dtype, dtype, self, other, self}, true, random));
    }
  }
}

TEST_P(Layout, ComplexViewsMatch) {
  Random random(1);
  const Numbers values = random_uniform(ACL_FLOAT, size_t{2} * 30 * 41, 5, random);
  for (const aclDataType dtype : {ACL_COMPLEX64, ACL_COMPLEX128}) {
    const Tensor flat(dtype, {{30, 41}});
    sinc(Tensor(dtype, {{30, 41}}, values), flat).run();
    const Tensor out(dtype, {{30, 41}, {83, 2}});
    sinc(Tensor(dtype, {{30, 41}, {1, 30}}, values), out).run();
    EXPECT_TRUE(all_identical(out.read(), flat.read()));
    EXPECT_TRUE(out.gaps_hold_junk());
  }
}

TEST(Output, IsRefusedExactlyWhenItOverlapsItself) {
  EXPECT_TRUE(rc::check([] {
    for (int round = 0; round < 20; ++round) {
      View view;
      for (int64_t rank = between(1, 4); rank > 0; --rank) {
        view.shape.push_back(between(1, 4));
        view.strides.push_back(between(0, 24));
      }
      const auto offsets = view.offsets();
      const bool overlaps = std::set(offsets.begin(), offsets.end()).size() < offsets.size();
      RC_ASSERT(inplace_sinc(Tensor(ACL_FLOAT, view)).plan() ==
                (overlaps ? ACLNN_ERR_PARAM_INVALID : 0));
    }
  }));
}

TEST(Output, MayInterleaveItsStrides) {
  Random random(1);
  const View view{{3, 300}, {2, 3}};
  EXPECT_TRUE(matches_flat_run({Op::kSinc, ACL_FLOAT, ACL_FLOAT, ACL_FLOAT, view, view, view}, true,
                               random));
}

TEST(Output, MayHoldMoreThan32BitsOfElements) {
  constexpr int64_t kCount = (int64_t{1} << 32) + 5;
  size_t free = 0;
  size_t total = 0;
  check(aclrtSetDevice(0));
  check(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total));
  if (free < 2 * kCount) GTEST_SKIP() << "needs 8 GiB of free memory";

  const Memory memory = allocate(kCount + 1);
  const std::shared_ptr<aclTensor> self(
      aclCreateTensor(&kCount, 1, ACL_UINT8, nullptr, 0, ACL_FORMAT_ND, &kCount, 1, memory.get()),
      aclDestroyTensor);
  inplace_le_scalar(self.get(), Scalar(ACL_UINT8, kJunk)).run();
  for (const int64_t end : {int64_t{8}, (int64_t{1} << 31) + 5, kCount + 1}) {
    Bytes bytes(8);
    check(aclrtMemcpy(bytes.data(), 8, static_cast<uint8_t*>(memory.get()) + end - 8, 8,
                      ACL_MEMCPY_DEVICE_TO_HOST));
    EXPECT_EQ(bytes, (Bytes{1, 1, 1, 1, 1, 1, 1, end > kCount ? kJunk : uint8_t{1}}));
  }
}

void round_up_and_flush_subnormals() {
  std::fesetround(FE_UPWARD);
#ifdef __x86_64__
  constexpr unsigned kFlushInputsAndResults = 0x8040;
  _mm_setcsr(_mm_getcsr() | kFlushInputsAndResults);
#endif
}

TEST_P(Layout, TheCallersFloatingPointModeIsIgnoredAndKept) {
  constexpr int64_t kCount = 50000;
  Random random(1);
  const Tensor self = Tensor::of(ACL_FLOAT, random_uniform(ACL_FLOAT, kCount, 0x1p-125L, random));
  const Tensor wide = Tensor::of(ACL_FLOAT, random_uniform(ACL_FLOAT, kCount, 5, random));
  const Tensor out = Tensor::empty(ACL_FLOAT, kCount);
  const Scalar weight(ACL_FLOAT, 0.3L);
  const Scalar subnormal(ACL_DOUBLE, 0x1p-128L);
  const Scalar far(ACL_FLOAT, -149);
  const Tensor zero = Tensor::of(ACL_FLOAT, {0});
  for (const Call& call : {lerps(self, zero, weight, out), le_scalar(self, subnormal, out),
                           sinc(wide, out), logspace(far, weight, kCount, 2, out)}) {
    use_threads(1);
    call.run();
    const Bytes expected = out.storage();
    // The helpers start after this, and so inherit the caller's mode.
    use_threads(3);
    round_up_and_flush_subnormals();
    call.run();
    const int rounding = std::fegetround();
    std::fesetenv(FE_DFL_ENV);
    EXPECT_EQ(rounding, FE_UPWARD);
    EXPECT_TRUE(out.storage() == expected);
  }
}

}  // namespace
}  // namespace aclnn::test
