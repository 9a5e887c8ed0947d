// This library is a host of mock cards, on the CPU library's kernels and with a product of its own.
// Each card has 128 MiB. CARDS is their number, and the last one has the fault that PLANTED names.
#pragma once

#include <acl/acl.h>

#include <chrono>
#include <string_view>

#include "libraries/entry_points.h"

namespace card {

using Clock = std::chrono::steady_clock;

int this_card();
bool has(std::string_view fault);
// The load has been under way for a few launches.
bool is_loaded();

// The work that began at `start` then takes this many times as long as it did.
inline void stretch(Clock::time_point start, double factor) {
  const auto end = start + (Clock::now() - start) * factor;
  while (Clock::now() < end) {
  }
}

}  // namespace card
