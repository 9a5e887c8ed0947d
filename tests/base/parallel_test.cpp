#include <gtest/gtest.h>

#include <numeric>
#include <stdexcept>
#include <vector>

#include "base/parallel.h"

namespace opgauge {
namespace {

TEST(Pipeline, EachItemKeepsItsSlotAndLeavesInOrder) {
  for (const size_t count : {0, 1, 5, 1000}) {
    std::vector<size_t> slots(Pipeline::slot_count());
    std::vector<size_t> seen;
    Pipeline{[&](size_t item, size_t slot) { slots[slot] = item; },
             [&](size_t item, size_t slot) { slots[slot] += item; },
             [&](size_t, size_t slot) { seen.push_back(slots[slot] / 2); }}
        .run(count);
    std::vector<size_t> items(count);
    std::iota(items.begin(), items.end(), 0);
    EXPECT_EQ(seen, items);
  }
}

TEST(Pipeline, AnExceptionFromAnyStageReachesTheCaller) {
  const Pipeline::Stage fails = [](size_t item, size_t) {
    if (item == 77) throw std::runtime_error("77");
  };
  EXPECT_THROW(Pipeline{.before = fails}.run(1000), std::runtime_error);
  EXPECT_THROW(Pipeline{.work = fails}.run(1000), std::runtime_error);
  EXPECT_THROW(Pipeline{.after = fails}.run(1000), std::runtime_error);
}

}  // namespace
}  // namespace opgauge
