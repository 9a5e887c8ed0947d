#pragma once

#include <optional>

#include "model/cache_mode.h"
#include "timing/workload.h"

namespace opgauge {

// Empties a device's caches through the portable interface: by copying twice their size.
class CacheFlusher {
 public:
  explicit CacheFlusher(const Device& device);

  void enqueue() { copy_->launch(0); }

  // Whether the device runs its stream behind the host's back, as an accelerator does.
  bool is_asynchronous() const { return asynchronous_; }

  // A bandwidth that no kernel on this device reaches.
  double most_gbps(CacheMode cache) const;

 private:
  void probe(const Device& device);

  std::optional<CopyWorkload> copy_;
  bool asynchronous_ = false;
  double copy_gbps_ = 0;  // on the host's clock, since the device's own may be what is wrong
  double cores_;
};

}  // namespace opgauge
