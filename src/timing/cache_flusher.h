#pragma once

#include <optional>

#include "model/settings.h"
#include "timing/workload.h"

namespace opgauge {

// The flusher empties a device's caches by copying twice their size, which every backend can do.
class CacheFlusher {
 public:
  explicit CacheFlusher(const Device& device);

  void enqueue() {
    for (size_t piece = 0; piece < pieces_; ++piece) copy_->launch(piece);
  }

  // An accelerator is asynchronous: it runs its stream behind the host's back.
  bool is_asynchronous() const { return asynchronous_; }

  // No kernel on this device reaches this bandwidth.
  double most_gbps(CacheMode cache) const;

 private:
  void probe(const Device& device);

  std::optional<CopyWorkload> copy_;
  size_t pieces_ = 1;
  bool asynchronous_ = false;
  // The host's clock measures this, since the device's own clock may be what is wrong.
  double copy_gbps_ = 0;
  double cores_;
};

}  // namespace opgauge
