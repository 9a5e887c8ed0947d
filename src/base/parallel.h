#pragma once

#include <cstddef>
#include <functional>

namespace opgauge {

// This counts the processors that this process may run on.
size_t available_cores();

// Each item goes through three stages. `before` and `after` run in order on the calling thread, and
// `work` runs on any thread. Any stage may be null.
struct Pipeline {
  // No two items that are under way have the same slot, so a slot can name a buffer.
  using Stage = std::function<void(size_t item, size_t slot)>;

  Stage before{};
  Stage work{};
  Stage after{};

  // This takes items 0 to count - 1 through, on several threads when there are enough of them.
  // `work` runs in the default floating-point environment: a backend may have switched on
  // flush-to-zero in ours. The threads are not OpenMP's, so that --threads and OMP_* concern the
  // backend alone.
  void run(size_t count) const;

  static size_t thread_count();
  static size_t slot_count() { return 3 * thread_count(); }
};

}  // namespace opgauge
