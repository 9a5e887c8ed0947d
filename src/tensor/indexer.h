#pragma once

#include <optional>
#include <span>

#include "tensor/layout.h"

namespace opgauge {

// An Indexer walks the elements of `walked` in its memory order, and tells for each position of
// that walk where the same element lies in `indexed`, a view that broadcasts to it.
class Indexer {
 public:
  Indexer(const View& walked, const View& indexed);

  int64_t at(int64_t position) const;
  void fill(int64_t first_position, std::span<int64_t> indexes, int64_t shift = 0) const;

  // If these positions have consecutive indexes, this gives the first of them.
  std::optional<int64_t> run_at(int64_t first_position, size_t count) const;

  // This counts the positions that have an index below `limit`. The indexes must rise.
  int64_t count_below(int64_t limit) const;

 private:
  struct Axis {
    int64_t size;
    int64_t stride;
  };
  std::vector<Axis> axes_;  // The innermost axis comes first, and there is at least one.
  int64_t offset_;
  int64_t count_;
};

}  // namespace opgauge
