#pragma once

#include <vector>

#include "base/errors.h"
#include "run/remote_backend.h"

namespace opgauge {

// `opgauge backends`: opens each one, and says what it is or why it cannot be used. With none
// named it tries the built-in ones; a named one that cannot be used is an error.
ExitCode list_backends(const std::vector<BackendSpec>& named, const BackendOptions& options);

}  // namespace opgauge
