#pragma once

#include <cstdint>
#include <string>

#include "base/names.h"

namespace opgauge {

// The kind says what broke in a case. The kinds from kDeviceFault on also cost the worker.
// clang-format off
enum class FailureKind : uint8_t {
  kWrongValues, kWrongStream, kUnwritten, kUnrepeatable, kGuard, kInputChanged, kRefused,
  kWrongStatus, kFailedCallWrote, kNoMessage, kLeak, kImpossibleTime, kFloor,
  kDeviceFault, kWorkerLost, kNoAnswer,
};
// A stored reason starts with its kind's name, but for the last two, so the names must not change.
inline constexpr EnumNames<FailureKind, 16> kFailureNames{"failure", {
    "wrong values", "wrong stream", "unwritten", "unrepeatable", "guard", "input changed", "refused",
    "wrong status", "failed call wrote", "no message", "leak", "impossible time", "floor",
    "device fault", "worker lost", "no answer"}};
// clang-format on

// The reason of an `unchecked` row starts with this name if its golden model has failed.
inline constexpr std::string_view kGoldenFault = "golden model";

struct Failure {
  FailureKind kind;
  std::string detail;

  std::string reason() const {
    return kind < FailureKind::kWorkerLost ? kFailureNames[kind] + ": " + detail : detail;
  }
};

}  // namespace opgauge
