#pragma once

#include <optional>

#include "timing/workload.h"

namespace opgauge {

// Empties a device's caches through the portable interface: by copying twice their size.
class CacheFlusher {
 public:
  explicit CacheFlusher(const Device& device);

  void enqueue() { copy_->launch(0); }

  // Whether the device runs its stream behind the host's back, as an accelerator does.
  bool is_asynchronous() const { return asynchronous_; }

 private:
  std::optional<CopyWorkload> copy_;
  bool asynchronous_ = false;
};

}  // namespace opgauge
