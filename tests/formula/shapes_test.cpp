// The expected shapes and places are NumPy's.
#include <gmock/gmock.h>

#include "formula/program.h"
#include "tensor/indexer.h"

namespace opgauge::shapes_test {
namespace {

using testing::ElementsAreArray;
using testing::HasSubstr;

// x is 2x3x4, m is 4x5, v has 4 elements, nil is 3x0, dims is [0, -1] and none is [].
Program shaped(const std::string& text) {
  const std::map<std::string, ArgumentFacts> facts = {
      {"x", {.shape = {2, 3, 4}}},
      {"m", {.shape = {4, 5}}},
      {"v", {.shape = {4}}},
      {"nil", {.shape = {3, 0}}},
      {"dims", {.value = Fixed::of(std::vector<int64_t>{0, -1})}},
      {"none", {.value = Fixed::of(std::vector<int64_t>{})}},
      {"list", {.shape = {4}, .members = {"list", "x"}}}};
  const FormulaNames names{.numbers = {"x", "m", "v", "nil", "dims", "none", "list"},
                           .outputs = {"out"}};
  return {parse_formula(text, names), "out",
          [&](const std::string& name) { return facts.at(name); }, true};
}

TEST(FormulaShapes, FollowFromTheFormula) {
  const std::vector<std::pair<const char*, const char*>> table = {
      {"sum(x)", "scalar"},
      {"sum(x, 1)", "2x4"},
      {"x.mean(axis=dims, keepdims=True)", "1x3x1"},
      {"np.var(x, dim=-1, correction=1)", "2x3"},
      {"sum(x, none)", "2x3x4"},
      {"sum(x, none if none else None)", "scalar"},
      {"x if not none else v", "2x3x4"},
      {"sum(x, range(1, x.ndim))", "2"},
      {"sum(sum(x), 0)", "scalar"},
      {"argmax(x, 0)", "3x4"},
      {"argmin(x)", "scalar"},
      {"cumsum(x, 1)", "2x3x4"},
      {"softmax(nil)", "3x0"},
      {"sum(nil, 1)", "3"},
      {"x @ m", "2x3x5"},
      {"x @ v", "2x3"},
      {"v @ m", "5"},
      {"v @ v", "scalar"},
      {"x[:, None] @ x.mT", "2x2x3x3"},
      {"nil @ nil.T", "3x3"},
      {"x.T", "4x3x2"},
      {"x.transpose(1, 2, 0)", "3x4x2"},
      {"x.reshape(-1, x.shape[-1] // 2)", "12x2"},
      {"reshape(x, x.shape[:1] + (1,) * 2 + (12,))", "2x1x1x12"},
      {"expand_dims(v, [0, -1])", "1x4x1"},
      {"a, b = split(x, 2, axis=-1); a * b", "2x3x2"},
      {"rows, columns = m.shape; broadcast_to(v, (columns, rows))", "5x4"},
      {"outer(v, m)", "4x20"},
      {"sum(list, axis=0)", "2x3x4"},
      {"list[0] / len(list)", "4"}};
  for (const auto& [text, shape] : table) {
    const Program program = shaped(text);
    EXPECT_EQ(program.misfit(), std::nullopt) << text;
    EXPECT_EQ(format_shape(program.result().view.shape), shape) << text;
  }
}

TEST(FormulaShapes, ViewsPickTheRightElements) {
  const std::vector<std::pair<const char*, std::vector<int64_t>>> table = {
      {"m[1]", {5, 6, 7, 8, 9}},          {"m[..., -1]", {4, 9, 14, 19}},
      {"m[::-2, 1:4:2]", {16, 18, 6, 8}}, {"v[-9:9]", {0, 1, 2, 3}},
      {"v[3:0:-1]", {3, 2, 1}},           {"v[2:2]", {}},
      {"flip(v)", {3, 2, 1, 0}},          {"diagonal(m)", {0, 6, 12, 18}},
      {"split(v, 2)", {0, 1, 2, 3}},      {"broadcast_to(v, (2, 4))", {0, 1, 2, 3, 0, 1, 2, 3}}};
  for (const auto& [text, expected] : table) {
    const View view = shaped(text).result().view;
    std::vector<int64_t> places(element_count(view.shape));
    Indexer(make_view(view.shape, {}), view).fill(0, places);
    EXPECT_THAT(places, ElementsAreArray(expected)) << text;
  }
}

TEST(FormulaShapes, AMisfitNamesItsCause) {
  const std::vector<std::pair<const char*, const char*>> table = {
      {"x + m", "2x3x4 and 4x5 do not broadcast"},
      {"m @ v", "4x5 and 4 have no matrix product"},
      {"sum(x, 3)", "axis 3 is out of range"},
      {"sum(x, (0, -3))", "axis 0 is given twice"},
      {"cumsum(x, dims)", "one axis"},
      {"x.reshape(5, -1)", "cannot take the shape"},
      {"x.transpose(-1, -2)", "use swapaxes"},
      {"split(m, 2, 1)", "5 does not split into 2 parts"},
      {"a, b = split(v, 4); a", "needs 2 parts"},
      {"x * x.shape[3]", "index 3 is out of range"},
      {"max(nil, axis=1)", "an empty axis"},
      {"assert x.ndim == 2\nx", "the formula needs x.ndim == 2"}};
  for (const auto& [text, cause] : table)
    EXPECT_THAT(shaped(text).misfit().value_or(""), HasSubstr(cause)) << text;
}

TEST(FormulaShapes, AMistakeThatNoShapeMendsIsAnError) {
  for (const char* text :
       {"sum(x, v)", "x + x.shape", "sum(x) + index", "argmax(x, tie='middle')", "x[v]"})
    EXPECT_THROW(shaped(text), FormulaError) << text;
}

}  // namespace
}  // namespace opgauge::shapes_test
