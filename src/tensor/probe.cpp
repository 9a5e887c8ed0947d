#include "tensor/probe.h"

#include <algorithm>

#include "base/hash.h"

namespace opgauge {

void Probe::fill(std::span<const int64_t> keys, uint64_t stream, double* values) const {
  // Of equally long axes, the last is the likeliest to be summed.
  const auto longest = std::max_element(shape.rbegin(), shape.rend());
  const int64_t length = shape.empty() ? 1 : std::max<int64_t>(*longest, 1);
  const int64_t stride = std::max<int64_t>(element_count({longest.base(), shape.end()}), 1);
  for (size_t i = 0; i < keys.size(); ++i) {
    const int64_t place = keys[i] / stride % length;
    const int64_t nearer = std::min(place, length - 1 - place);
    const uint64_t random = random_word(stream, keys[i] + (nearer - place) * stride);
    const bool is_negative = cancels ? ((random & 1) != 0) != (nearer != place)
                                     : (random & 1) != 0 && (nearer > 0 || ends == 1);
    const double size = ((random & 2) != 0 ? 2 : 1) * (nearer == 0 ? ends : 1);
    const bool gains = (random & (nearer == place ? 4 : 8)) != 0;
    values[i] = scale * (mean + (is_negative ? -size : size) + (gains ? fine : -fine) +
                         (place == 0 ? first : 0));
  }
}

}  // namespace opgauge
