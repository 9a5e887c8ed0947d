// These functions judge the memory, the transfers and the operators.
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

std::vector<double> transfer_rates(const std::vector<TransferRound>& rounds,
                                   double TransferRound::* rate) {
  std::vector<double> rates(rounds.size());
  std::ranges::transform(rounds, rates.begin(), rate);
  return rates;
}

void judge_transfers(TestedCard& card) {
  // One lane of PCIe 3.0 carries 0.985 GB/s, and no accelerator is sold with so little.
  constexpr double kLeastGbps = 1;
  std::vector<TransferRound> rounds = card.record.transfers;
  const std::vector<TransferRound>& warm = card.record.warm_transfers;
  if (rounds.empty()) return;
  const auto hold_rate = [&](const std::string& name, double TransferRound::* rate, Limit limit) {
    const std::optional<double> ordered = card.host.order[limit];
    const double cold = quantile(transfer_rates(rounds, rate), 0.25);
    card.hold({.stage = Stage::kTransfers,
               .name = name,
               .verdict = kNoted,
               .unit = "GB/s",
               .detail = fmt::format("lower quartile, in rounds of {}{}",
                                     format_bytes(double(rounds.front().bytes)),
                                     ordered ? "" : "; no floor was ordered")},
              cold, ordered.value_or(kLeastGbps));
    if (warm.empty()) return;
    card.hold(
        {.stage = Stage::kTransfers, .name = name + " (warm)", .verdict = kNoted, .unit = "GB/s"},
        median(transfer_rates(warm, rate)), std::max(ordered.value_or(kLeastGbps), cold / 4));
  };
  hold_rate("to the card", &TransferRound::h2d_gbps, Limit::kMinH2dGbps);
  hold_rate("from the card", &TransferRound::d2h_gbps, Limit::kMinD2hGbps);
  hold_rate("within the card", &TransferRound::roof_gbps, Limit::kMinRoofGbps);
  rounds.insert(rounds.end(), warm.begin(), warm.end());
  std::erase_if(rounds, [](const TransferRound& round) { return round.fault.empty(); });
  card.add({Stage::kTransfers, "wrong rounds", pass_if(rounds.empty()), "0",
            std::to_string(rounds.size()), "", rounds.empty() ? "" : rounds.front().fault});
}

void judge_operators(TestedCard& card) {
  const CardRecord::Operators& operators = card.record.operators;
  const VerdictCounts& counts = operators.verdicts;
  const int64_t passed = counts[Verdict::kPass];
  const int64_t failed =
      counts[Verdict::kFail] + counts[Verdict::kCrash] + counts[Verdict::kTimeout];
  const bool has_finished = card.record.has_finished(Stage::kOperators);
  if (!has_finished && failed == 0) return;
  if (failed + passed == 0)
    return card.add({Stage::kOperators, "the stage", kNotRun, "", "", "", "no case was judged"});
  card.add({Stage::kOperators, "failed cases", pass_if(failed == 0), "0", std::to_string(failed),
            "",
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
