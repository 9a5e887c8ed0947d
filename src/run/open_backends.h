#pragma once

#include <vector>

#include "run/remote_backend.h"

namespace opgauge {

// With `all_devices`, each is opened once for each of its cards, and labelled LABEL:N.
// Throws UnusableError.
std::vector<RemoteBackend> open_backends(const std::vector<BackendSpec>& specs,
                                         const BackendOptions& options, bool all_devices);

}  // namespace opgauge
