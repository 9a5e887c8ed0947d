// The ways in which a library may evaluate the textbook formulas.
#pragma once

#include "libraries/planted/behaviour.h"

namespace planted {

struct Style {
  bool in_own_type = false;   // 16-bit tensors are computed in 16 bits, and int64 in fp32.
  bool two_products = false;  // Lerp and Linspace are a * (1 - t) + b * t.
  bool doubles = false;       // Linspace fills each block by doubling, as an A2 does.
  bool small_integers_in_fp16 = false;  // This concerns Linspace.
  double largest_angle = HUGE_VAL;      // Past this angle, an fp32 sine gives nonsense.
};

// The result is not yet cast to the output's type.
Number textbook_in(const Style& style, const Call& call, const Element& element);
void run_textbook_in(const Style& style, const Call& call);

// ascend_a2.cpp models each habit alone, and all of them together.
Behaviours habits_of_an_a2();

}  // namespace planted
