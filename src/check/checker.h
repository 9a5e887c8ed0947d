#pragma once

#include <optional>
#include <utility>

#include "backend/backend.h"
#include "check/stream_probe.h"
#include "golden/model.h"
#include "model/settings.h"

namespace opgauge {

// The checker lives as long as its backend does. Its methods throw OutOfMemory, Refusal or
// DeviceError.
class Checker {
 public:
  Checker(const Backend& backend, Reference reference)
      : backend_(backend), reference_(std::move(reference)), stream_(backend.device()) {}

  // This launches a case in each way that callers do. Every element of every launch is judged, or
  // must have the bits of a launch that was judged. `neighbour` is a case of another kind that has
  // passed, and a small call like it is under way at the same time.
  CaseResult check(const Case& test_case, const CheckOptions& options,
                   const std::optional<Case>& neighbour = {});

  // This makes the invalid call that the case names, and checks how the library refuses it. It also
  // gives the status that the call returned.
  std::pair<CaseResult, int> check_invalid_call(const Case& test_case, const CheckOptions& options);

 private:
  const Backend& backend_;
  Reference reference_;
  StreamProbe stream_;
};

}  // namespace opgauge
