#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

namespace aclnn::cpu {

// Each member of a team has a share of the tiles, so that a repeated call finds them in the same
// core's cache. A member that has done its own share helps one that is absent or far behind.
class TileQueue {
 public:
  TileQueue(int64_t tiles, int members, int64_t tiles_at_once)
      : shares_(members), tiles_at_once_(tiles_at_once) {
    for (int member = 0; member < members; ++member) {
      Share& share = shares_[member];
      share.begin = tiles * member / members;
      share.end = tiles * (member + 1) / members;
    }
  }

  // This calls run(begin, end) until each tile has been taken, or is sure to be taken soon.
  void drain(int member, const auto& run) {
    // It is quicker to wait for this many tiles than to fetch them from another core's cache.
    const int64_t few = 4 * tiles_at_once_;
    for (size_t i = 0; i < shares_.size(); ++i) {
      Share& share = shares_[(member + i) % shares_.size()];
      // Whoever takes the first tiles of a share stays until its end.
      bool stays = i == 0;
      for (int64_t taken = share.taken; stays || taken == 0 || share.size() - taken > few;) {
        taken = share.taken.fetch_add(tiles_at_once_);
        if (taken >= share.size()) break;
        stays |= taken == 0;
        run(share.begin + taken, std::min(share.begin + taken + tiles_at_once_, share.end));
        taken += tiles_at_once_;
      }
    }
  }

 private:
  struct alignas(128) Share {
    std::atomic<int64_t> taken = 0;
    int64_t begin = 0;
    int64_t end = 0;

    int64_t size() const { return end - begin; }
  };

  std::vector<Share> shares_;
  int64_t tiles_at_once_;
};

}  // namespace aclnn::cpu
