#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compare/speed.h"
#include "report/record.h"

namespace opgauge {

// Worst first. Those up to kSlower make a device an odd one.
enum class Oddity { kFailed, kMissing, kOtherBits, kSlower, kInconclusive, kSame, kSkipped };
inline constexpr EnumNames<Oddity, 7> kOddityNames{
    "finding", {"failed", "missing", "other bits", "slower", "inconclusive", "same", "skipped"}};

// How one device did on one case, beside its peers.
struct Standing {
  Oddity finding = Oddity::kSame;  // all but speed, which depends on the number of cases
  std::string detail{};
  std::optional<double> median_us{};
  std::optional<double> peers_us{};     // that of the middle one of the other devices
  std::optional<SpeedChange> change{};  // against that peer
};

// `rows` has one for each device, or null where it lacks the case.
std::vector<Standing> stand_beside_peers(std::span<const Record* const> rows, double threshold);

}  // namespace opgauge
