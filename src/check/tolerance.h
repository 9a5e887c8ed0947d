#pragma once

#include "base/names.h"

namespace opgauge {

// Which of the golden model's bounds an element is held to.
enum class Tolerance { kFormula, kStrict };
inline constexpr EnumNames<Tolerance, 2> kToleranceNames{"tolerance", {"formula", "strict"}};

}  // namespace opgauge
