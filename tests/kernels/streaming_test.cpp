// A call that moves over 32 MiB may use streaming stores. Its halves are too small for them.
#include <cstring>
#include <random>

#include "harness.h"

namespace aclnn::test {
namespace {

ACLNN_TEST_ON_EACH_TARGET(Streaming);

// Random bits include what takes a kernel's slow path. The period is no multiple of a strip.
Tensor tensor_of_noise(aclDataType dtype, int64_t count, int64_t size, unsigned seed) {
  std::mt19937 random(seed);
  Bytes noise(100'003);
  for (uint8_t& byte : noise) byte = static_cast<uint8_t>(random());
  Tensor tensor = Tensor::empty(dtype, count);
  for (int64_t at = 0; at < count * size; at += std::ssize(noise)) {
    std::memcpy(static_cast<uint8_t*>(tensor.data()) + at, noise.data(),
                std::min(std::ssize(noise), count * size - at));
  }
  return tensor;
}

struct LargeCall {
  aclDataType output;
  int64_t count;
  std::function<Call(aclTensor*, aclTensor*, aclTensor*)> make;
  int64_t offset = 0;
};

TEST_P(Streaming, AWholeCallGivesTheBitsOfItsHalves) {
  const Scalar weight(ACL_FLOAT, 0.3L);
  const auto lerp = [&](auto self, auto end, auto out) { return lerps(self, end, weight, out); };
  const auto sinc_of_first = [](auto self, auto, auto out) { return sinc(self, out); };
  const std::vector<LargeCall> calls = {{ACL_FLOAT, 2'800'001, lerp},
                                        {ACL_FLOAT, 2'800'001, lerp, 1},
                                        {ACL_DOUBLE, 2'100'001, lerp},
                                        {ACL_BOOL, 3'800'001, lt_tensor},
                                        {ACL_FLOAT, 4'200'001, sinc_of_first}};
  const Tensor self = tensor_of_noise(ACL_FLOAT, 4'200'001, sizeof(float), 1);
  const Tensor other = tensor_of_noise(ACL_FLOAT, 4'200'001, sizeof(float), 2);
  for (const LargeCall& call : calls) {
    const auto in_parts = [&](int64_t part) {
      const Tensor out = Tensor::empty(call.output, call.count + call.offset);
      for (int64_t first = 0; first < call.count; first += part) {
        const View view{{std::min(part, call.count - first)}, {}, first};
        call.make(self.alias(ACL_FLOAT, view), other.alias(ACL_FLOAT, view),
                  out.alias(call.output, {view.shape, {}, first + call.offset}))
            .run();
      }
      return out.storage();
    };
    EXPECT_TRUE(in_parts(call.count) == in_parts(call.count / 2 + 1))
        << call.count << " + " << call.offset;
  }
}

TEST_P(Streaming, ALargeCopyArrivesWhole) {
  constexpr int64_t kBytes = (17 << 20) + 3;
  const Tensor from = tensor_of_noise(ACL_UINT8, kBytes, 1, 1);
  const Tensor to = Tensor::empty(ACL_UINT8, kBytes);
  check(aclrtMemcpy(to.data(), kBytes, from.data(), kBytes, ACL_MEMCPY_DEVICE_TO_DEVICE));
  EXPECT_TRUE(to.storage() == from.storage());
}

}  // namespace
}  // namespace aclnn::test
