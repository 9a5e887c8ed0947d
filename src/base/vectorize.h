#pragma once

// Marks a function whose loops run for every element. GCC builds it for several x86 levels and
// picks one at load time. Contraction is off, so all give the same bits.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define OPGAUGE_VECTORIZE \
  [[gnu::flatten, gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define OPGAUGE_VECTORIZE
#endif
