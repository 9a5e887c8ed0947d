#include "tensor/probe.h"

#include <algorithm>

#include "base/hash.h"

namespace opgauge {
namespace {

// A branch on a random bit would be mispredicted half of the time.
double sign_of(uint64_t word) { return 1 - 2 * static_cast<int>(word & 1); }

int64_t place_of_peak(int64_t row, int64_t length, uint64_t stream) {
  if (row % 3 == 1) return static_cast<int64_t>(random_word(~stream, row) % length);
  return row % 3 == 0 ? length - 1 : 0;
}

}  // namespace

void Probe::fill(std::span<const int64_t> keys, uint64_t stream, double* values) const {
  for (size_t i = 0; i < keys.size(); ++i) {
    const int64_t place = keys[i] / stride % length;
    const int64_t nearer = std::min(place, length - 1 - place);
    const uint64_t random = random_word(stream, keys[i] + (nearer - place) * stride);
    const double sign = cancels ? sign_of(random + (nearer != place ? 1 : 0))
                                : sign_of(nearer > 0 || ends == 1 ? random : 0);
    const double size =
        noise * static_cast<double>(1 + (random >> 1 & 1)) * (nearer == 0 ? ends : 1);
    double value = mean + sign * size - sign_of(random >> (nearer == place ? 2 : 3)) * fine;
    if (place == 0) value += first;
    if (place < length / 2) value += head;
    if (peak != 0) {
      const int64_t top =
          place_of_peak(keys[i] / stride / length * stride + keys[i] % stride, length, stream);
      if (place == top || place == length - 1 - top) value += place == top ? peak : echo;
    }
    values[i] = scale * value;
  }
}

}  // namespace opgauge
