#include <gmock/gmock.h>

#include <list>
#include <numeric>

#include "backend/device.h"

namespace opgauge {
namespace {

// A device that only keeps account. Each address is that of the allocation's size.
class SpareBuffers : public testing::Test {
 protected:
  static constexpr size_t kTotal = 200 << 20;
  static constexpr size_t kLarge = 60 << 20;

  SpareBuffers() {
    requests = 0;
    api_.aclInit = [](const char*) { return 0; };
    api_.aclrtSetDevice = [](int32_t) { return 0; };
    api_.aclrtCreateStream = [](aclrtStream*) { return 0; };
    api_.aclrtSynchronizeStream = [](aclrtStream) { return 0; };
    api_.aclrtMalloc = [](void** memory, size_t bytes, aclrtMemMallocPolicy) {
      ++requests;
      *memory = &sizes.emplace_back(bytes);
      return 0;
    };
    api_.aclrtFree = [](void* memory) {
      EXPECT_EQ(sizes.remove_if([&](const size_t& size) { return &size == memory; }), 1);
      return 0;
    };
    api_.aclrtGetMemInfo = [](aclrtMemAttr, size_t* free, size_t* total) {
      *total = kTotal;
      *free = kTotal - std::reduce(sizes.begin(), sizes.end());
      return 0;
    };
    device_.emplace(api_, 0).keep_spare_buffers(true);
  }

  ~SpareBuffers() override {
    device_.reset();
    EXPECT_THAT(sizes, testing::IsEmpty());
  }

  void use(std::initializer_list<size_t> wanted) const {
    std::vector<DeviceBuffer> buffers;
    for (const size_t bytes : wanted) buffers.emplace_back(device(), bytes);
  }

  const Device& device() const { return device_.value(); }

  static inline std::list<size_t> sizes;
  static inline int requests = 0;

 private:
  Api api_;
  std::optional<Device> device_;
};

TEST_F(SpareBuffers, ServeTheNextCaseOfTheSameSize) {
  use({kLarge, kLarge, 8});
  use({8, kLarge, kLarge});
  EXPECT_EQ(requests, 4);
}

TEST_F(SpareBuffers, StayFewAndNeverCostACaseItsMemory) {
  use({kLarge, kLarge, kLarge});
  EXPECT_THAT(sizes, testing::ElementsAre(kLarge, kLarge));
  EXPECT_NO_THROW(device().require_free(3.0 * kLarge));
  EXPECT_THROW(device().require_free(4.0 * kLarge), OutOfMemory);
  use({3 * kLarge});
  EXPECT_THAT(sizes, testing::IsEmpty());
}

TEST_F(SpareBuffers, AreNotKeptWhileSwitchedOff) {
  use({kLarge});
  device().keep_spare_buffers(false);
  EXPECT_THAT(sizes, testing::IsEmpty());
  use({kLarge});
  EXPECT_THAT(sizes, testing::IsEmpty());
}

}  // namespace
}  // namespace opgauge
