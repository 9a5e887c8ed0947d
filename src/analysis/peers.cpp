#include "analysis/peers.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/figures.h"

namespace opgauge {
namespace {

using Rows = std::span<const Record* const>;

// Bits are right only by a vote, so without one clear winner, no device's are.
class DigestVote {
 public:
  explicit DigestVote(Rows rows) {
    std::map<std::string, size_t> votes;
    for (const Record* row : rows) {
      if (row == nullptr || (*row)["digest"].empty() || is_failure(row->verdict())) continue;
      ++votes[(*row)["digest"]];
      ++voters_;
    }
    for (const auto& [digest, count] : votes) {
      if (count >= most_) winner_ = count > most_ ? digest : "";
      most_ = std::max(most_, count);
    }
  }

  bool has_voters() const { return voters_ > 0; }

  std::optional<std::string> error_in(const std::string& digest) const {
    if (digest.empty() || digest == winner_) return std::nullopt;
    if (winner_.empty())
      return fmt::format("its digest is {}, and no digest has the most devices", digest);
    return fmt::format("its digest is {}, where {} of {} devices have {}", digest, most_, voters_,
                       winner_);
  }

 private:
  std::string winner_;
  size_t most_ = 0;
  size_t voters_ = 0;
};

PeerComparison outcome_of(const Record* row, bool any_ran, bool any_passed,
                          const DigestVote& vote) {
  if (row == nullptr || !has_run(*row)) {
    if (!any_ran) return {PeerFinding::kSkipped};
    return {PeerFinding::kMissing,
            row == nullptr ? "it has no row" : "skipped: " + (*row)["reason"]};
  }
  if (is_failure(row->verdict()))
    return {PeerFinding::kFailed, (*row)["verdict"] + ": " + (*row)["reason"]};
  if ((row->verdict() == Verdict::kUnchecked && any_passed) ||
      ((*row)["digest"].empty() && vote.has_voters()))
    return {PeerFinding::kMissing, "it was not checked, as its peers were"};
  if (const auto error = vote.error_in((*row)["digest"])) return {PeerFinding::kOtherBits, *error};
  return {};
}

}  // namespace

std::vector<PeerComparison> stand_beside_peers(Rows rows, double threshold) {
  const bool any_ran =
      std::ranges::any_of(rows, [](const Record* row) { return row != nullptr && has_run(*row); });
  const bool any_passed = std::ranges::any_of(
      rows, [](const Record* row) { return row != nullptr && row->verdict() == Verdict::kPass; });
  const DigestVote vote(rows);
  std::vector<PeerComparison> standings;
  std::vector<size_t> by_time;
  for (const Record* row : rows) {
    PeerComparison& standing = standings.emplace_back(outcome_of(row, any_ran, any_passed, vote));
    if (row != nullptr) standing.median_us = row->number("median_us");
    // A kernel that fails may not have done the work, so no peer is held to its time.
    if (standing.median_us && standing.finding != PeerFinding::kFailed)
      by_time.push_back(standings.size() - 1);
  }
  std::ranges::stable_sort(by_time, {}, [&](size_t i) { return standings[i].median_us; });
  for (size_t rank = 0; rank < by_time.size() && by_time.size() > 1; ++rank) {
    // Of two middle ones the faster, so that half a rack cannot hide behind itself.
    const size_t middle = (by_time.size() - 2) / 2;
    const size_t peer = by_time[middle + (middle >= rank ? 1 : 0)];
    PeerComparison& standing = standings[by_time[rank]];
    standing.peers_us = standings[peer].median_us;
    standing.change =
        unpaired_change(rounds_of(*rows[peer]), rounds_of(*rows[by_time[rank]]), threshold);
  }
  for (PeerComparison& standing : standings) {
    if (standing.finding == PeerFinding::kSame && !standing.median_us && !by_time.empty()) {
      standing = {PeerFinding::kMissing, "it was not timed, as its peers were"};
    }
  }
  return standings;
}

}  // namespace opgauge
