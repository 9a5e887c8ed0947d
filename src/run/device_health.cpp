#include "run/device_health.h"

#include <fmt/format.h>

#include <algorithm>

#include "config/case_builder.h"
#include "run/backend_run.h"

namespace opgauge {

void DeviceHealth::observe(const PlannedCase& planned, const Row& row) {
  if (!planned.is_runnable()) return;
  const CaseResult& result = row.result;
  losses_in_a_row_ = is_lost(result.verdict) ? losses_in_a_row_ + 1 : 0;
  timeout_ = planned.settings->timeout;
  const bool computed =
      !is_failure(result.verdict) && result.bits && row.test_case.needs_a_kernel();
  if (computed && (!known_good_ || planned.storage_bytes < known_good_->storage_bytes))
    known_good_ = planned;
}

void DeviceHealth::require_alive(RemoteBackend& backend) {
  constexpr int kLossesBeforeProbe = 5;
  if (losses_in_a_row_ < kLossesBeforeProbe) return;
  losses_in_a_row_ = 0;
  if (still_works(backend)) return;
  throw UnusableError(fmt::format(
      "backend {}: the device is dead: {} cases in a row were lost, and then one that should work",
      backend.spec().label, kLossesBeforeProbe));
}

// If nothing has passed yet, any operator that gets through a tiny case shows a live device.
bool DeviceHealth::still_works(RemoteBackend& backend) const {
  if (known_good_)
    return !is_lost(check_only(*known_good_, *known_good_->settings, backend).verdict);
  return std::ranges::any_of(backend.catalogue().ops(), [&](const Op& op) {
    const std::optional<Case> tiny = plain_case(op, DType::kFp32, {8});
    return tiny && check_only(pack(*tiny), {.timeout = timeout_}, backend).accuracy.has_value();
  });
}

}  // namespace opgauge
