#include "tensor/probe.h"

#include <algorithm>
#include <bit>

#include "base/hash.h"
#include "base/vectorize.h"
#include "tensor/element.h"

namespace opgauge {
namespace {

// The lowest bit gives 1 or -1.
double sign_of(uint64_t word) {
  return std::bit_cast<double>(word << 63 | std::bit_cast<uint64_t>(1.0));
}

int64_t place_of_peak(int64_t row, int64_t length, uint64_t stream) {
  if (row % 3 == 1) return static_cast<int64_t>(random_word(~stream, row) % length);
  return row % 3 == 0 ? length - 1 : 0;
}

// These keys follow each other in one row, from the place `start` on.
OPGAUGE_VECTORIZE void fill_along_row(const Probe probe, int64_t first_key, int64_t start,
                                      int64_t top, uint64_t stream, std::span<double> values) {
  const int64_t last = probe.length - 1;
  const uint64_t step = probe.stride * kGoldenGamma;
  const uint64_t origin = stream + (first_key + 1) * kGoldenGamma - start * step;
  const uint64_t cancels = probe.cancels ? 1 : 0;
  const uint64_t ends_have_signs = probe.cancels || probe.ends == 1 ? 1 : 0;
  std::array<uint64_t, kBlockElements> words;
  for (int64_t i = 0; i < std::ssize(values); ++i)
    words[i] = mix(origin + smaller(start + i, last - start - i) * step);
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    const int64_t place = start + i;
    const int64_t nearer = smaller(place, last - place);
    const bool is_image = nearer != place;
    const uint64_t random = words[i];
    const double sign =
        sign_of((random + (is_image ? cancels : 0)) & (nearer > 0 ? 1 : ends_have_signs));
    const double size =
        probe.noise * (1.5 - 0.5 * sign_of(random >> 1)) * (nearer == 0 ? probe.ends : 1);
    double value =
        probe.mean + sign * size - sign_of(is_image ? random >> 3 : random >> 2) * probe.fine;
    value = place == 0 ? value + probe.first : value;
    value = place < probe.length / 2 ? value + probe.head : value;
    const double echoed = place == last - top ? value + probe.echo : value;
    values[i] = probe.scale * (place == top ? value + probe.peak : echoed);
  }
}

}  // namespace

void Probe::fill(std::span<const int64_t> keys, uint64_t stream, double* values) const {
  for (size_t begin = 0, end = 0; begin < keys.size(); begin = end) {
    const int64_t key = keys[begin];
    const int64_t place = key / stride % length;
    const size_t limit = std::min<size_t>(keys.size(), begin + length - place);
    for (end = begin + 1; end < limit && keys[end] == keys[end - 1] + stride;) ++end;
    const int64_t top =
        peak == 0 ? -1
                  : place_of_peak(key / stride / length * stride + key % stride, length, stream);
    fill_along_row(*this, key, place, top, stream, {values + begin, end - begin});
  }
}

}  // namespace opgauge
