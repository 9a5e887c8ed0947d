#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/speed.h"
#include "store/record.h"

namespace opgauge {

// Worst first. Those up to kSlower make a device an odd one.
enum class PeerFinding { kFailed, kMissing, kOtherBits, kSlower, kInconclusive, kSame, kSkipped };
inline constexpr EnumNames<PeerFinding, 7> kPeerFindingNames{
    "finding", {"failed", "missing", "other bits", "slower", "inconclusive", "same", "skipped"}};

// How one device did on one case, beside its peers.
struct PeerComparison {
  PeerFinding finding = PeerFinding::kSame;  // all but speed, which depends on the number of cases
  std::string detail{};
  std::optional<double> median_us{};
  std::optional<double> peers_us{};     // that of the middle one of the other devices
  std::optional<SpeedChange> change{};  // against that peer
};

// `rows` has one for each device, or null where it lacks the case.
std::vector<PeerComparison> stand_beside_peers(std::span<const Record* const> rows,
                                               double threshold);

}  // namespace opgauge
