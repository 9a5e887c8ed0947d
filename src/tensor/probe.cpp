#include "tensor/probe.h"

#include <algorithm>

#include "base/hash.h"

namespace opgauge {
namespace {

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
    const bool is_odd = (random & 1) != 0;
    const bool is_negative =
        cancels ? is_odd != (nearer != place) : is_odd && (nearer > 0 || ends == 1);
    const double size = noise * ((random & 2) != 0 ? 2 : 1) * (nearer == 0 ? ends : 1);
    const bool gains = (random & (nearer == place ? 4 : 8)) != 0;
    double value = mean + (is_negative ? -size : size) + (gains ? fine : -fine);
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
