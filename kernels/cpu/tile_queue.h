#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

namespace aclnn::cpu {

// Each member of a team has a share of the tiles. It takes its own first, so that a repeated call
// finds them in the same core's cache. It then helps with the shares of the others.
class TileQueue {
 public:
  TileQueue(int64_t tiles, int members, int64_t tiles_at_once)
      : shares_(members), tiles_at_once_(tiles_at_once) {
    for (int member = 0; member < members; ++member) {
      shares_[member].next.store(tiles * member / members, std::memory_order_relaxed);
      shares_[member].end = tiles * (member + 1) / members;
    }
  }

  // This calls run(begin, end) until no tile is left.
  void drain(int member, const auto& run) {
    for (size_t i = 0; i < shares_.size(); ++i) {
      Share& share = shares_[(member + i) % shares_.size()];
      while (share.next.load(std::memory_order_relaxed) < share.end) {
        const int64_t begin = share.next.fetch_add(tiles_at_once_, std::memory_order_relaxed);
        if (begin < share.end) run(begin, std::min(begin + tiles_at_once_, share.end));
      }
    }
  }

 private:
  struct alignas(128) Share {
    std::atomic<int64_t> next;
    int64_t end;
  };

  std::vector<Share> shares_;
  int64_t tiles_at_once_;
};

}  // namespace aclnn::cpu
