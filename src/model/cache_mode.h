#pragma once

#include "base/names.h"

namespace opgauge {

// Where a kernel finds its tensors when the clock starts.
enum class CacheMode { kCold, kWarm };
inline constexpr EnumNames<CacheMode, 2> kCacheNames{"cache mode", {"cold", "warm"}};

}  // namespace opgauge
