#pragma once

#include <xxhash.h>
// This header makes XXH3 use the processor's widest vectors.
#if defined(__x86_64__) && !defined(XXH_INLINE_ALL) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>
#endif

#include <cstddef>
#include <cstdint>
#include <span>

namespace opgauge {

// A checksum is only compared within a run, and never stored.
inline uint64_t checksum_of(std::span<const std::byte> bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace opgauge
