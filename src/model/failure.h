#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/names.h"

namespace opgauge {

// The kind says what broke in a case. The kinds from kDeviceFault on also cost the worker.
// clang-format off
enum class FailureKind : uint8_t {
  kWrongValues, kWrongStream, kUnwritten, kUnrepeatable, kGuard, kInputChanged, kRefused,
  kWrongStatus, kFailedCallWrote, kNoMessage, kLeak, kImpossibleTime, kFloor,
  kDeviceFault, kWorkerLost, kNoAnswer,
};
// A stored reason starts with one of these names and a colon, so the names must not change.
inline constexpr EnumNames<FailureKind, 14> kFailureNames{"failure", {
    "wrong values", "wrong stream", "unwritten", "unrepeatable", "guard", "input changed", "refused",
    "wrong status", "failed call wrote", "no message", "leak", "impossible time", "floor",
    "device fault"}};
// clang-format on

struct Failure {
  FailureKind kind;
  std::string detail;

  std::string reason() const {
    return kind < FailureKind::kWorkerLost ? kFailureNames[kind] + ": " + detail : detail;
  }
};

// This reads the kind back from a stored reason. A reason that names none gives kWorkerLost.
inline FailureKind parse_failure_kind(std::string_view reason) {
  const auto* name = std::ranges::find(kFailureNames.names, reason.substr(0, reason.find(':')));
  return static_cast<FailureKind>(name - kFailureNames.names.begin());
}

}  // namespace opgauge
