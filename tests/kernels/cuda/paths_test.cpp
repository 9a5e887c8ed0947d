// Each fast path, at its edges, against the strided one.
#include <cstdint>

#include "harness.h"

namespace aclnn::test {
namespace {

struct Layout {
  const char* name;
  View self;
  View other;
  View out;
};

View transposed(int64_t rows, int64_t columns) { return {{rows, columns}, {1, rows}}; }

// 80 x 144 holds whole tiles and partial ones, and is aligned for every type.
std::vector<Layout> layouts() {
  const View plain{{80, 144}};
  const View turned = transposed(80, 144);
  const View batch{{64, 2, 64}};
  return {
      {"flat with leftovers", {{8207}}, {{8207}}, {{8207}}},
      {"one element repeated", {{8207}}, {{1}}, {{8207}}},
      {"row broadcast", plain, {{144}}, plain},
      {"column broadcast", plain, {{80, 1}}, plain},
      {"padded rows", {{80, 144}, {160, 1}, 16}, plain, {{80, 144}, {176, 1}, 32}},
      {"self transposed", turned, plain, plain},
      {"other transposed", plain, turned, plain},
      {"both transposed", turned, turned, plain},
      {"out transposed", plain, plain, turned},
      {"transposed with a row", turned, {{144}}, plain},
      {"transposed with a column", turned, {{80, 1}}, plain},
      {"transposed off alignment", {{80, 144}, {1, 80}, 1}, plain, plain},
      {"transposed into gaps", turned, plain, {{80, 144}, {288, 2}}},
      {"odd transposed", {{67, 131}}, transposed(67, 131), {{67, 131}}},
      {"outer dimension transposed", batch, {{64, 2, 64}, {1, 64, 128}}, batch},
  };
}

// Row-major with a gap after each element, which only the strided path takes.
View spread(const View& view) {
  View result{view.shape, view.shape};
  int64_t stride = 2;
  for (size_t dim = view.shape.size(); dim-- > 0;) {
    result.strides[dim] = stride;
    stride *= view.shape[dim];
  }
  return result;
}

using Binding = std::function<Call(aclTensor* self, aclTensor* other, aclTensor* out)>;

void expect_paths_agree(aclDataType dtype, aclDataType out_dtype, const Binding& bind) {
  Random random(1);
  for (const Layout& layout : layouts()) {
    SCOPED_TRACE(testing::Message() << layout.name << ", dtypes " << dtype << " " << out_dtype);
    const Numbers self = random_patterns(dtype, layout.self.offsets().size(), random);
    const Numbers other = random_patterns(dtype, layout.other.offsets().size(), random);
    const Tensor expected(out_dtype, spread(layout.out));
    bind(Tensor(dtype, spread(layout.self), self), Tensor(dtype, spread(layout.other), other),
         expected)
        .run();
    const Tensor out(out_dtype, layout.out);
    bind(Tensor(dtype, layout.self, self), Tensor(dtype, layout.other, other), out).run();
    EXPECT_TRUE(all_identical(out.read(), expected.read()));
    EXPECT_TRUE(out.gaps_hold_junk());
  }
}

TEST(Paths, AgreeOnLerp) {
  for (const aclDataType dtype : kNarrowFloats) {
    const Scalar weight(dtype, 0.3L);
    expect_paths_agree(dtype, dtype, [&](aclTensor* self, aclTensor* end, aclTensor* out) {
      return lerps(self, end, weight, out);
    });
    expect_paths_agree(dtype, dtype, [](aclTensor* self, aclTensor* other, aclTensor* out) {
      return lerp(other, self, other, out);
    });
  }
}

TEST(Paths, AgreeOnSinc) {
  for (const aclDataType dtype : kFloats) {
    expect_paths_agree(dtype, dtype,
                       [](aclTensor* self, aclTensor*, aclTensor* out) { return sinc(self, out); });
  }
}

TEST(Paths, AgreeOnComplexSinc) {
  constexpr int64_t kLength = 2051;
  Random random(1);
  // About a third of these are too far from the real axis for the short way.
  const Numbers parts = random_uniform(ACL_FLOAT, 2 * kLength, 40, random);
  const View packed{{kLength}};
  const Tensor expected(ACL_COMPLEX64, spread(packed));
  sinc(Tensor(ACL_COMPLEX64, spread(packed), parts), expected).run();
  const Tensor out(ACL_COMPLEX64, packed);
  sinc(Tensor(ACL_COMPLEX64, packed, parts), out).run();
  EXPECT_TRUE(all_identical(out.read(), expected.read()));
  EXPECT_TRUE(out.gaps_hold_junk());
}

TEST(Paths, AgreeOnComparisons) {
  for (const aclDataType dtype : kReals) {
    const Scalar one(dtype, 1);
    expect_paths_agree(dtype, ACL_BOOL, lt_tensor);
    expect_paths_agree(dtype, dtype, lt_tensor);
    expect_paths_agree(dtype, ACL_BOOL, [&](aclTensor* self, aclTensor*, aclTensor* out) {
      return le_scalar(self, one, out);
    });
  }
}

}  // namespace
}  // namespace aclnn::test
