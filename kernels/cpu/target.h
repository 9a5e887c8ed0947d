// These functions choose which compiled Highway target runs. Highway's own choice is one global in
// libhwy, which other libraries in the process share, so we keep ours apart.
#pragma once

#include <cstddef>
#include <iterator>

namespace aclnn::cpu {

// This takes the target that ACLNN_CPU_TARGET names, or else the best that this CPU has.
void choose_target();

// These two functions choose a target if none is chosen yet.
const char* target_name();
size_t target_index();

auto chosen_from(const auto& table) { return table[std::size(table) == 1 ? 0 : target_index()]; }

}  // namespace aclnn::cpu

// This gives the chosen target's version of a function named in HWY_EXPORT.
#define ACLNN_DISPATCH(function) ::aclnn::cpu::chosen_from(HWY_DISPATCH_TABLE(function))
