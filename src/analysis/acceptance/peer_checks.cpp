#include <fmt/format.h>

#include <functional>

#include "analysis/acceptance/checks.h"
#include "analysis/acceptance/load_rates.h"
#include "base/statistics.h"
#include "base/text.h"

namespace opgauge {
namespace {

using enum CheckVerdict;
using Peers = std::vector<TestedCard*>;

struct PeerRate {
  double rate;
  double scatter;
};
// A card that did not measure the rate has none.
using RateOf = std::function<std::optional<PeerRate>(const CardRecord&)>;

// Each card is held to the middle one, and of two in the middle, to the faster. The scatter is that
// of the steadier of those, so that an unsteady card cannot excuse itself.
void compare_rates(const Peers& peers, const std::string& name, double threshold,
                   const RateOf& rate_of) {
  std::vector<TestedCard*> measured;
  std::vector<double> rates;
  std::vector<double> scatters;
  for (TestedCard* card : peers) {
    const std::optional<PeerRate> own = rate_of(card->record);
    if (!own) continue;
    measured.push_back(card);
    rates.push_back(own->rate);
    scatters.push_back(own->scatter);
  }
  if (measured.size() < 2) return;
  std::vector<double> sorted = rates;
  std::ranges::sort(sorted);
  std::ranges::sort(scatters);
  const double middle = sorted[sorted.size() / 2];
  const double allowed = allowed_slowdown(threshold, scatters[(scatters.size() - 1) / 2]);
  for (size_t i = 0; i < measured.size(); ++i) {
    measured[i]->hold(
        {.stage = Stage::kPeers, .name = name, .verdict = kNoted, .unit = "% of peers"},
        std::round(100 * rates[i] / middle), std::round(100 / allowed));
  }
}

// Noise only slows a copy, so a good round shows best what the card can do.
RateOf transfer_rate(double TransferRound::* rate) {
  return [rate](const CardRecord& card) -> std::optional<PeerRate> {
    if (card.transfers.empty() || !card.has_finished(Stage::kTransfers)) return std::nullopt;
    const std::vector<double> rates = transfer_rates(card.transfers, rate);
    const double good = quantile(rates, 0.75);
    return PeerRate{good, good / median(rates) - 1};
  };
}

RateOf load_rate(bool is_a_product) {
  return [is_a_product](const CardRecord& card) -> std::optional<PeerRate> {
    const auto kernel =
        std::ranges::find(card.load_kernels, is_a_product, &CardRecord::LoadKernel::is_a_product);
    if (kernel == card.load_kernels.end() || card.load.empty() || !card.has_finished(Stage::kLoad))
      return std::nullopt;
    const LoadRates rates(card, kernel - card.load_kernels.begin());
    return PeerRate{rates.own_warm_rate(), rates.scatter()};
  };
}

void compare_bits(Peers peers) {
  std::erase_if(peers, [](const TestedCard* card) {
    return !card->record.has_finished(Stage::kOperators) ||
           !card->record.has_finished(Stage::kLoad);
  });
  if (peers.size() < 2) return;
  std::map<std::string, std::vector<std::string>> by_case;
  for (size_t i = 0; i < peers.size(); ++i) {
    for (const auto& [id, digest] : peers[i]->record.digests)
      by_case.try_emplace(id, peers.size()).first->second[i] = digest;
  }
  std::vector<std::vector<std::string>> odd(peers.size());
  for (auto& [id, digests] : by_case) {
    // A card that did not pass a case has no say in what its bits are.
    std::vector<std::string> given = digests;
    std::erase(given, "");
    const std::optional<std::string> usual = commonest(given);
    for (size_t i = 0; i < peers.size(); ++i) {
      if (digests[i] != usual) odd[i].push_back(id);
    }
  }
  for (size_t i = 0; i < peers.size(); ++i) {
    peers[i]->add({Stage::kPeers, "cases with other bits", pass_if(odd[i].empty()), "0",
                   std::to_string(odd[i].size()), "",
                   fmt::format("of {}{}", counted(std::ssize(by_case), "case"),
                               odd[i].empty() ? "" : "; the first is " + odd[i].front())});
  }
}

void compare_peers(const Peers& peers, double threshold) {
  // Copies are short, and a card on the far processor of a host has a slower path to its memory. A
  // lost half of the lanes, or an older generation of PCIe, still shows.
  const double for_copies = std::max(threshold, 0.5);
  compare_rates(peers, "to the card", for_copies, transfer_rate(&TransferRound::h2d_gbps));
  compare_rates(peers, "from the card", for_copies, transfer_rate(&TransferRound::d2h_gbps));
  compare_rates(peers, "within the card", for_copies, transfer_rate(&TransferRound::roof_gbps));
  compare_rates(peers, "product rate", threshold, load_rate(true));
  compare_rates(peers, "elementwise rate", threshold, load_rate(false));
  compare_bits(peers);
}

}  // namespace

void judge_peers(std::span<TestedCard> cards, double threshold) {
  // A card that lacks much of its memory has failed the inventory, and may have run other sizes.
  std::map<std::string, uint64_t> most_memory;
  for (const TestedCard& card : cards) {
    uint64_t& most = most_memory[card.record.soc];
    most = std::max(most, card.record.memory_bytes.value_or(0));
  }
  std::map<std::string, Peers> by_model;
  for (TestedCard& card : cards) {
    if (double(card.record.memory_bytes.value_or(0)) >= 0.9 * double(most_memory[card.record.soc]))
      by_model[card.record.soc].push_back(&card);
  }
  for (const auto& [model, peers] : by_model) compare_peers(peers, threshold);
  for (TestedCard& card : cards) {
    if (!card.record.has_finished(Stage::kLoad)) {
      card.add(
          {Stage::kPeers, "the stage", kNotRun, "", "", "", "the card did not finish its load"});
    } else if (card.subject.verdict(Stage::kPeers) == kNoted) {
      card.add(
          {Stage::kPeers, "peers", kNoted, "", "none", "", "no other card of this model finished"});
      card.not_tested.emplace_back("Peers: there was no other card of the model to compare with.");
    }
  }
}

}  // namespace opgauge
