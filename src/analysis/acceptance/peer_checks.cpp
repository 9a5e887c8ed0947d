#include <fmt/format.h>

#include <functional>

#include "analysis/acceptance/checks.h"
#include "base/statistics.h"
#include "base/text.h"

namespace opgauge {
namespace {

using enum CheckVerdict;
using Peers = std::vector<TestedCard*>;
// A card that did not measure the rate has no samples.
using RateSamples = std::function<std::vector<double>(const TestedCard&)>;

// A card is slow if even its good samples are below the bad samples of the middle card. So noise,
// which spreads the samples, accuses no card. Of two middle cards, the faster counts.
void compare_rates(const Peers& peers, const std::string& name, double threshold,
                   const RateSamples& samples_of) {
  std::vector<std::pair<TestedCard*, std::vector<double>>> measured;
  std::vector<double> lows;
  std::vector<double> medians;
  for (TestedCard* card : peers) {
    std::vector<double> samples = samples_of(*card);
    if (samples.empty()) continue;
    lows.push_back(quantile(samples, 0.25));
    medians.push_back(median(samples));
    measured.emplace_back(card, std::move(samples));
  }
  if (measured.size() < 2) return;
  std::ranges::sort(lows);
  std::ranges::sort(medians);
  const size_t middle = measured.size() / 2;
  for (const auto& [card, samples] : measured) {
    const double percent = 100 * median(samples) / medians[middle];
    const bool is_slow = quantile(samples, 0.75) * (1 + threshold) < lows[middle];
    const bool is_open = !is_slow && percent * (1 + threshold) < 100;
    card->add({Stage::kPeers, name, is_open ? kNoted : pass_if(!is_slow),
               "at least " + figure_text(std::round(100 / (1 + threshold))), figure_text(percent),
               "% of peers", is_open ? "the rates are too noisy to call the card slower" : ""});
    if (is_open)
      card->not_tested.push_back("Noise left this open against its peers: " + name + ".");
  }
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
  // A card on the far processor of a host has a slower path to its memory. A lost half of the
  // lanes, or a slower generation of PCIe, doubles the time.
  constexpr double kLinkThreshold = 0.5;
  const auto transfers = [](double TransferRound::* rate) {
    return [rate](const TestedCard& card) {
      return card.record.has_finished(Stage::kTransfers) ? transfer_rates(card.record, rate)
                                                         : std::vector<double>();
    };
  };
  const double link = std::max(threshold, kLinkThreshold);
  compare_rates(peers, "to the card", link, transfers(&TransferRound::h2d_gbps));
  compare_rates(peers, "from the card", link, transfers(&TransferRound::d2h_gbps));
  compare_rates(peers, "within the card", threshold, transfers(&TransferRound::roof_gbps));
  for (const bool is_a_product : {true, false}) {
    const auto load = [&](const TestedCard& card) {
      const auto& kernels = card.record.load_kernels;
      const auto kernel =
          std::ranges::find(kernels, is_a_product, &CardRecord::LoadKernel::is_a_product);
      if (kernel == kernels.end() || card.record.load.empty() ||
          !card.record.has_finished(Stage::kLoad))
        return std::vector<double>();
      return warm_rates(rate_curve(card.record, kernel - kernels.begin()));
    };
    compare_rates(peers, is_a_product ? "product rate" : "elementwise rate", threshold, load);
  }
  compare_bits(peers);
}

}  // namespace

void judge_peers(std::span<TestedCard> cards, double threshold) {
  std::map<std::string, Peers> by_model;
  for (TestedCard& card : cards) by_model[card.record.soc].push_back(&card);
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
