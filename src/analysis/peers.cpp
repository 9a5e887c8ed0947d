#include "analysis/peers.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace opgauge {
namespace {

using Rows = std::span<const Record* const>;

// Only a vote can say which bits are right. Without one clear winner, no device's bits are right.
struct DigestVote {
  std::string winner;
  size_t most = 0;
  size_t voters = 0;
};

DigestVote vote_on_digests(Rows rows) {
  DigestVote vote;
  std::map<std::string, size_t> counts;
  for (const Record* row : rows) {
    if (row == nullptr || (*row)["digest"].empty() || row->is_wrong()) continue;
    const size_t count = ++counts[row->text("digest")];
    if (count >= vote.most) vote.winner = count > vote.most ? row->text("digest") : "";
    vote.most = std::max(vote.most, count);
    ++vote.voters;
  }
  return vote;
}

PeerComparison outcome_of(const Record* row, bool any_ran, bool any_passed,
                          const DigestVote& vote) {
  if (row == nullptr || !row->has_run()) {
    if (!any_ran) return {PeerFinding::kSkipped};
    return {PeerFinding::kMissing,
            row == nullptr ? "it has no row" : "skipped: " + row->text("reason")};
  }
  // A known failure is the device's own fault if a peer passes the case.
  if (row->has_failed() || (row->is_wrong() && any_passed))
    return {PeerFinding::kFailed, row->text("verdict") + ": " + row->text("reason")};
  if (row->is_wrong()) return {PeerFinding::kSame, row->text("excuse")};
  const std::string digest = row->text("digest");
  if ((row->verdict() == Verdict::kUnchecked && any_passed) || (digest.empty() && vote.voters > 0))
    return {PeerFinding::kMissing, "it was not checked, as its peers were"};
  if (digest.empty() || digest == vote.winner) return {};
  const std::string peers = vote.winner.empty() ? "and no digest has the most devices"
                                                : fmt::format("where {} of {} devices have {}",
                                                              vote.most, vote.voters, vote.winner);
  return {PeerFinding::kOtherBits, "its digest is " + digest + ", " + peers};
}

}  // namespace

std::vector<PeerComparison> compare_with_peers(Rows rows, double threshold) {
  const bool any_ran =
      std::ranges::any_of(rows, [](const Record* row) { return row != nullptr && row->has_run(); });
  const bool any_passed = std::ranges::any_of(
      rows, [](const Record* row) { return row != nullptr && row->verdict() == Verdict::kPass; });
  const DigestVote vote = vote_on_digests(rows);
  std::vector<PeerComparison> results;
  std::vector<size_t> by_time;
  for (const Record* row : rows) {
    PeerComparison& result = results.emplace_back(outcome_of(row, any_ran, any_passed, vote));
    if (row != nullptr) result.median_us = row->number("median_us");
    // A kernel that fails may not have done the work, so no peer is held to its time.
    if (row != nullptr && result.median_us && !row->is_wrong())
      by_time.push_back(results.size() - 1);
  }
  std::ranges::stable_sort(by_time, {}, [&](size_t i) { return results[i].median_us; });
  for (size_t rank = 0; rank < by_time.size() && by_time.size() > 1; ++rank) {
    // The faster of two middle peers counts, so that half a rack cannot be slow unnoticed.
    const size_t middle = (by_time.size() - 2) / 2;
    const size_t peer = by_time[middle + (middle >= rank ? 1 : 0)];
    PeerComparison& result = results[by_time[rank]];
    result.peers_us = results[peer].median_us;
    result.change = unpaired_change(rows[peer]->rounds().kernel_us,
                                    rows[by_time[rank]]->rounds().kernel_us, threshold);
  }
  for (PeerComparison& result : results) {
    if (result.finding == PeerFinding::kSame && !result.median_us && !by_time.empty()) {
      result = {PeerFinding::kMissing, "it was not timed, as its peers were"};
    }
  }
  return results;
}

}  // namespace opgauge
