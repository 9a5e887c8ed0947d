#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "tensor/data_spec.h"
#include "tensor/element.h"
#include "tensor/indexer.h"
#include "tensor/probe.h"

namespace opgauge {

class TensorFile;

struct KeyRange {
  int64_t first;
  int64_t count;

  bool holds(int64_t key) const { return uint64_t(key - first) < uint64_t(count); }
  bool overlaps(KeyRange other) const {
    return std::max(first, other.first) < std::min(first + count, other.first + other.count);
  }
};

// The generator is counter-based. An element's bits depend on the stream and on its key alone, so
// any part of a tensor can be made again, on any thread. It uses only arithmetic that IEEE 754
// defines exactly, never the C library's, so the bits are the same on every machine.
class Generator {
 public:
  // `ordinal` is the tensor's place among the inputs. Under `bits` and `special`, each input goes
  // through the values in an order of its own, so that enough elements hold every pair.
  Generator(DType dtype, const DataSpec& data, uint64_t stream, int ordinal);

  // From now on, each key in one of these ranges gives the element of the next key. The values stay
  // of the same kind, which another seed could not do for `bits` and `special`.
  void shift(std::vector<KeyRange> ranges) { shifted_ = std::move(ranges); }

  // From now on, the probe takes the place of the data.
  void replace(std::optional<Probe> probe) { probe_ = probe; }

  // This writes the elements with the given keys, packed. It takes at most kBlockElements keys.
  void fill(std::span<const int64_t> keys, std::byte* bytes) const;
  // This does the same for the keys at some positions of a walk.
  void fill(const Indexer& keys, int64_t position, size_t count, std::byte* bytes) const;

 private:
  bool is_plainly_uniform(KeyRange keys) const;
  void draw(std::span<const int64_t> keys, uint64_t stream, std::span<uint64_t> words) const;

  DType dtype_;
  DType part_;
  size_t parts_;
  DataSpec data_;
  uint64_t stream_;
  int ordinal_;
  Number low_ = 0;  // Uniform draws run from low_ to high_.
  Number high_ = 0;
  std::vector<uint64_t> planted_;
  std::vector<uint64_t> table_;  // The table holds chosen bit patterns.
  std::shared_ptr<const TensorFile> file_;
  std::vector<KeyRange> shifted_;
  std::optional<Probe> probe_;
};

}  // namespace opgauge
