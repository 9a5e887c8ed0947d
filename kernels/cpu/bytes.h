// These are memmove and memset, run on all kernel threads.
#pragma once

#include <cstddef>
#include <cstdint>

namespace aclnn::cpu {

void copy_bytes(void* to, const void* from, size_t count);
void fill_bytes(void* to, uint8_t value, size_t count);

}  // namespace aclnn::cpu
