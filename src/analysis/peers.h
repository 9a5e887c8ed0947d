#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/speed.h"
#include "store/record.h"

namespace opgauge {

// The worst finding comes first. The findings up to kSlower make a device an odd one.
enum class PeerFinding { kFailed, kMissing, kOtherBits, kSlower, kInconclusive, kSame, kSkipped };
inline constexpr EnumNames<PeerFinding, 7> kPeerFindingNames{
    "finding", {"failed", "missing", "other bits", "slower", "inconclusive", "same", "skipped"}};

// A PeerComparison says how one device did on one case, beside its peers.
struct PeerComparison {
  // Speed is judged later, since its test depends on the number of cases.
  PeerFinding finding = PeerFinding::kSame;
  std::string detail{};
  std::optional<double> median_us{};
  // The time is compared with that of the median peer.
  std::optional<double> peers_us{};
  std::optional<SpeedChange> change{};
};

// `rows` has one row for each device, which is null if the device lacks the case.
std::vector<PeerComparison> compare_with_peers(std::span<const Record* const> rows,
                                               double threshold);

}  // namespace opgauge
