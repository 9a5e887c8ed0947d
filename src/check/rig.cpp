#include "check/rig.h"

namespace opgauge {
namespace {

// No operator here has a use for more than wide copies of all its tensors. Without this limit, a
// garbage size would be taken for a lack of memory, and the case skipped.
View workspace_view(const Call& call, const Case& test) {
  constexpr double kFixedAllowance = 1 << 30;
  constexpr double kBytesPerElement = 256;
  const double most = kFixedAllowance + test.storage_bytes() +
                      kBytesPerElement * double(element_count(test.output().shape));
  const uint64_t size = call.workspace_size();
  if (double(size) > most) {
    throw Refusal("phase 1 asks for a workspace of " + format_bytes(double(size)));
  }
  return make_view({static_cast<int64_t>(size)}, {});
}

}  // namespace

Rig::Rig(const Backend& backend, const Case& test, uint64_t seed)
    : tensors_(backend.device(), test, seed),
      call_(backend.device(), backend.entry_point(*test.op), test, tensors_.addresses()),
      workspace_(backend.device(), DType::kUint8, workspace_view(call_, test), std::nullopt) {}

void* Rig::workspace_address() const {
  return call_.workspace_size() > 0 ? workspace_.address() : nullptr;
}

}  // namespace opgauge
