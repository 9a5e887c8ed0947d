#pragma once

#include <cstdint>
#include <span>

namespace opgauge {

// A Probe is data of the values 1, 2, -1 and -2, whose sums are exact in any order. Each row along
// one axis is its own mirror image.
struct Probe {
  // The axis has this length, and this stride in row-major order.
  int64_t length = 1;
  int64_t stride = 1;
  // The values are multiplied by this.
  double noise = 1;
  // The mirror image has the other sign. A long sum is then small, so that even a 16-bit output
  // shows one lost term.
  bool cancels = false;
  // The two ends of a row are multiplied by this, since they are lost most often. Unless they
  // cancel, both are positive, so that exp() keeps them.
  double ends = 1;
  // Each element gains or loses this digit, which TF32 or a 16-bit partial sum would round away.
  double fine = 0;
  // Only the first end gains this.
  double first = 0;
  // The first half of a row gains this.
  double head = 0;
  // One element of a row gains `peak`: by turns the last, any, and the first. Its image gains
  // `echo`.
  double peak = 0;
  double echo = 0;
  double mean = 0;
  double scale = 1;

  // A key is a row-major index. There are at most kBlockElements keys.
  void fill(std::span<const int64_t> keys, uint64_t stream, double* values) const;
};

}  // namespace opgauge
