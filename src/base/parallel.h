#pragma once

#include <cstddef>
#include <functional>

namespace opgauge {

// The number of processors that this process may run on.
size_t available_cores();

// Calls task(0) to task(count - 1), on several threads when there are enough of them. Each runs in
// the default floating-point environment: a backend may have switched on flush-to-zero in ours.
// The threads are not OpenMP's, so that --threads and OMP_* concern the backend alone.
void parallel_for(size_t count, const std::function<void(size_t)>& task);

}  // namespace opgauge
