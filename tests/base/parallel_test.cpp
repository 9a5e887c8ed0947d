#include <gtest/gtest.h>

#include <latch>
#include <numeric>
#include <stdexcept>
#include <thread>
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

TEST(Pipeline, DoesNotWaitForAHelperThatHasNotStarted) {
  // Every thread of a first pipeline is held in an item, until a second one has finished.
  std::latch all_are_held(static_cast<ptrdiff_t>(Pipeline::thread_count()));
  std::latch second_has_finished(1);
  const std::jthread first([&] {
    Pipeline{.work = [&](size_t item, size_t) {
      if (item < Pipeline::thread_count()) all_are_held.count_down();
      second_has_finished.wait();
    }}.run(1000);
  });
  all_are_held.wait();
  size_t finished = 0;
  Pipeline{.after = [&](size_t, size_t) { ++finished; }}.run(1000);
  second_has_finished.count_down();
  EXPECT_EQ(finished, 1000);
}

}  // namespace
}  // namespace opgauge
