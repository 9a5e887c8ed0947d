#include "analysis/fleet.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "analysis/members.h"
#include "analysis/peers.h"
#include "base/plural.h"
#include "base/text.h"
#include "report/run_facts.h"
#include "report/sheet_text.h"

namespace opgauge {
namespace {

struct Entry {
  size_t member;
  std::string_view case_id;
  PeerComparison standing;
};

struct MemberTotals {
  std::array<int64_t, kPeerFindingNames.names.size()> findings{};
  std::vector<Speed> speeds;
  double log_ratio_sum = 0;
};

std::vector<Entry> stand_all(const std::vector<Member>& members, double threshold) {
  std::unordered_set<std::string_view> done;
  std::vector<Entry> entries;
  std::vector<const Record*> rows(members.size());
  for (const Member& member : members) {
    for (const Record* row : member.side.rows()) {
      const std::string_view id = (*row)["case_id"];
      if (!done.insert(id).second) continue;
      std::ranges::transform(members, rows.begin(),
                             [&](const Member& m) { return m.side.find(id); });
      std::vector<PeerComparison> standings = stand_beside_peers(rows, threshold);
      for (size_t i = 0; i < members.size(); ++i)
        entries.push_back({i, id, std::move(standings[i])});
    }
  }
  return entries;
}

// Corrected for all cases on all devices, since one odd device fails the fleet.
std::vector<MemberTotals> add_speed_tests(std::vector<Entry>& entries, size_t members,
                                          const GateRules& rules) {
  std::vector<SpeedChange> changes;
  for (const Entry& entry : entries) {
    if (entry.standing.change) changes.push_back(*entry.standing.change);
  }
  const std::vector<SpeedTest> speed_tests = test_speeds(changes, rules);
  auto speed_test = speed_tests.begin();
  std::vector<MemberTotals> totals(members);
  for (auto& [member, id, standing] : entries) {
    if (standing.change) {
      Speed speed = (speed_test++)->speed;
      // Being ahead of a peer is no fault, proven or not.
      if (standing.change->high.value_or(HUGE_VAL) <= 1 + rules.threshold) speed = Speed::kSame;
      if (speed == Speed::kSlower)
        standing.finding = std::min(standing.finding, PeerFinding::kSlower);
      if (speed == Speed::kInconclusive)
        standing.finding = std::min(standing.finding, PeerFinding::kInconclusive);
      totals[member].speeds.push_back(speed);
      totals[member].log_ratio_sum += std::log(standing.change->ratio);
    }
    ++totals[member].findings.at(static_cast<size_t>(standing.finding));
  }
  return totals;
}

// What makes it an odd one, if anything.
std::vector<std::string> errors_of(const Member& member, const MemberTotals& totals,
                                   const GateRules& rules) {
  std::vector<std::string> errors;
  for (size_t i = 0; i <= static_cast<size_t>(PeerFinding::kSlower); ++i) {
    if (totals.findings[i] > 0)
      errors.push_back(fmt::format("{} {}", totals.findings[i], kPeerFindingNames[PeerFinding(i)]));
  }
  if (const auto blind = blindness(totals.speeds, rules)) errors.push_back(*blind);
  std::ranges::move(faults_of(member.side.run()), std::back_inserter(errors));
  if (member.side.is_idle()) errors.emplace_back("no case was judged or timed");
  return errors;
}

std::string describe(const MemberTotals& totals) {
  if (totals.speeds.empty()) return "not timed beside a peer";
  return fmt::format("{:.3f}x the time of its peers (geometric mean of {})",
                     std::exp(totals.log_ratio_sum / double(totals.speeds.size())),
                     counted(std::ssize(totals.speeds), "case"));
}

ComparisonTable::Row line_for(const Entry& entry, const Member& member) {
  using enum ComparisonTable::Row::Tone;
  const PeerComparison& standing = entry.standing;
  const std::optional<SpeedChange>& change = standing.change;
  const auto tone = standing.finding == PeerFinding::kInconclusive ? kDoubtful : kPlain;
  return {standing.finding <= PeerFinding::kSlower ? kBad : tone,
          {kPeerFindingNames[standing.finding], member.name, std::string(entry.case_id),
           number_cell(standing.median_us), number_cell(standing.peers_us),
           change ? number_cell(change->ratio) : "", change ? number_cell(change->low) : "",
           change ? number_cell(change->high) : "", standing.detail}};
}

}  // namespace

ComparisonTable compare_fleet(const std::vector<std::string>& paths, const Encoding& encoding,
                              const GateRules& rules) {
  std::vector<StoredRun> runs(paths.size());
  std::ranges::transform(paths, runs.begin(),
                         [&](const std::string& path) { return read_run(path, encoding); });
  const std::vector<Member> members = members_of(runs);
  std::vector<Entry> entries = stand_all(members, rules.threshold);
  const std::vector<MemberTotals> totals = add_speed_tests(entries, members.size(), rules);

  ComparisonTable table{.title = fmt::format("a fleet of {} devices", members.size()),
                        .passed = true,
                        .summary = {},
                        .warnings = warnings_about(members),
                        .facts = {{"Threshold", fmt::format("{:g}%", 100 * rules.threshold)}},
                        .columns = {{"finding", false},
                                    {"device", false},
                                    {"case_id", false},
                                    {"median_us", true},
                                    {"peers_us", true},
                                    {"ratio", true},
                                    {"ratio_low", true},
                                    {"ratio_high", true},
                                    {"detail", false}},
                        .rows = {}};
  for (size_t i = 0; i < members.size(); ++i) {
    const Member& member = members[i];
    table.facts.emplace_back(
        member.name, fmt::format("{}, from {}: {}", (*member.side.rows().front())["device_name"],
                                 name_of(member.side.run()), describe(totals[i])));
    const std::vector<std::string> errors = errors_of(member, totals[i], rules);
    if (errors.empty()) continue;
    table.summary.push_back(
        fmt::format("{} is odd: {}; {}", member.name, join(errors, ", "), describe(totals[i])));
  }
  const size_t in_line = members.size() - table.summary.size();
  for (const StoredRun& run : runs) {
    if (!run.records.empty()) continue;
    table.summary.push_back(fmt::format("{} is odd: it ran no case; {}",
                                        text_at(run.manifest, "/host/name"),
                                        join(faults_of(run), ", ")));
  }
  table.passed = table.summary.empty();
  table.summary.push_back(fmt::format(
      "{} of {} devices are in line with their peers, over {}", in_line, members.size(),
      counted(std::ssize(entries) / std::max<int64_t>(std::ssize(members), 1), "case")));
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.standing.finding; });
  std::vector<std::string> suspects;
  for (const Entry& entry : entries) {
    const Member& member = members[entry.member];
    table.rows.push_back(line_for(entry, member));
    if (entry.standing.finding == PeerFinding::kInconclusive &&
        looks_slower(entry.standing.change.value(), rules)) {
      suspects.push_back(fmt::format("{} on {}", entry.case_id, member.name));
    }
  }
  if (!suspects.empty()) table.warnings.push_back(name_suspects(suspects));
  return table;
}

}  // namespace opgauge
