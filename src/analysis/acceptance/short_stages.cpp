// These functions judge the stages before the load.
#include <fmt/format.h>

#include "analysis/acceptance/checks.h"
#include "base/numbers.h"
#include "base/statistics.h"
#include "base/text.h"

namespace opgauge {

using enum CheckVerdict;

void judge_memory(TestedCard& card) {
  constexpr double kLeastPercent = 90;
  // A driver keeps a few percent for itself.
  constexpr double kLeastFreeShare = 0.8;
  if (!card.record.memory) return;
  const MemoryReport& memory = *card.record.memory;
  const auto free = double(memory.free_bytes);
  const auto total = double(card.record.memory_bytes.value_or(0));
  const bool is_the_hosts = card.record.identity.shares_host_memory;
  const std::string tested = format_bytes(double(memory.tested_bytes));
  std::string detail = fmt::format("{} of the {} that is free", tested, format_bytes(free));
  if (!memory.refusal.empty()) detail += "; no more could be allocated: " + memory.refusal;
  const double asked = is_the_hosts ? double(memory.wanted_bytes) : free;
  card.hold({.stage = Stage::kMemory,
             .name = "allocated",
             .verdict = kNoted,
             .unit = is_the_hosts ? "% of a safe share" : "% of free",
             .detail = detail},
            100 * double(memory.tested_bytes) / std::max(asked, 1.0), kLeastPercent);
  if (is_the_hosts) {
    card.not_tested.push_back(
        fmt::format("The device's memory is the host's, so only {} of it was tested.", tested));
  } else if (free < kLeastFreeShare * total) {
    card.add({Stage::kMemory, "free", kNotRun, "at least 80", figure_text(100 * free / total),
              "% of all", "the rest could not be tested; stop whatever holds it"});
  }
  if (memory.tested_bytes == 0 || (memory.wrong_words == 0 && memory.share_done < 1)) return;
  card.add({Stage::kMemory, "wrong words", pass_if(memory.wrong_words == 0), "0",
            std::to_string(memory.wrong_words), "",
            memory.wrong_words == 0 ? "" : "the first is at " + memory.first_fault});
}

std::vector<double> transfer_rates(const CardRecord& card, double TransferRound::* rate) {
  std::vector<double> rates;
  rates.reserve(card.transfers.size());
  for (const TransferRound& round : card.transfers) rates.push_back(round.*rate);
  return rates;
}

void judge_transfers(TestedCard& card) {
  // One lane of PCIe 3.0 carries 0.985 GB/s, and no accelerator is sold with so little.
  constexpr double kLeastGbps = 1;
  const std::vector<TransferRound>& rounds = card.record.transfers;
  if (rounds.empty()) return;
  const auto hold_rate = [&](const char* name, double TransferRound::* rate, Limit limit) {
    const std::optional<double> ordered = card.host.order[limit];
    card.hold({.stage = Stage::kTransfers,
               .name = name,
               .verdict = kNoted,
               .unit = "GB/s",
               .detail = fmt::format("median of {} of {}{}", counted(std::ssize(rounds), "round"),
                                     format_bytes(double(rounds.front().bytes)),
                                     ordered ? "" : "; no floor was ordered")},
              median(transfer_rates(card.record, rate)), ordered.value_or(kLeastGbps));
  };
  hold_rate("to the card", &TransferRound::h2d_gbps, Limit::kMinH2dGbps);
  hold_rate("from the card", &TransferRound::d2h_gbps, Limit::kMinD2hGbps);
  hold_rate("within the card", &TransferRound::roof_gbps, Limit::kMinRoofGbps);
  const auto is_wrong = [](const TransferRound& round) { return !round.fault.empty(); };
  const int64_t wrong = std::ranges::count_if(rounds, is_wrong);
  card.add({Stage::kTransfers, "wrong rounds", pass_if(wrong == 0), "0", std::to_string(wrong), "",
            wrong == 0 ? "" : std::ranges::find_if(rounds, is_wrong)->fault});
}

void judge_operators(TestedCard& card) {
  const CardRecord::Operators& operators = card.record.operators;
  const VerdictCounts& counts = operators.verdicts;
  const int64_t passed = counts[Verdict::kPass];
  const int64_t failed =
      counts[Verdict::kFail] + counts[Verdict::kCrash] + counts[Verdict::kTimeout];
  const bool has_finished = card.record.has_finished(Stage::kOperators);
  if (!has_finished && failed == 0) return;
  card.add({Stage::kOperators, "failed cases",
            failed + passed == 0 ? kNotRun : pass_if(failed == 0), "0", std::to_string(failed), "",
            fmt::format("{} passed, of {}", counted(passed, "case"),
                        counted(operators.entry_points, "entry point"))});
  for (const CardRecord::FailedCase& failure : operators.failures) {
    card.add({Stage::kOperators, failure.case_id, kFail, "", "", "",
              fmt::format("{}; to repeat it: {}", failure.reason, failure.replay)});
  }
  if (!has_finished) return;
  card.hold({Stage::kOperators, "skipped cases", kNoted}, counts[Verdict::kSkipped],
            card.host.order[Limit::kMaxSkips], TestedCard::Bound::kAtMost);
  if (const int64_t open = counts[Verdict::kSkipped] + counts[Verdict::kUnchecked]; open > 0) {
    card.not_tested.push_back(
        fmt::format("The backend need not run, or the golden model cannot judge, {} of the sweep.",
                    counted(open, "case")));
  }
  if (!card.host.exclusions.empty())
    card.not_tested.push_back("--exclude left these cases out: " +
                              join(card.host.exclusions, ", "));
}

}  // namespace opgauge
