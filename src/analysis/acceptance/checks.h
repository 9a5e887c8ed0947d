#pragma once

#include <span>

#include "store/acceptance.h"

namespace opgauge {

// A TestedCard is a card, with the host that it is in and its part of the certificate.
struct TestedCard {
  const Acceptance& host;
  const CardRecord& record;
  Certificate::Subject subject;
  std::vector<std::string> not_tested{};

  void add(CardCheck check) { subject.checks.push_back(std::move(check)); }

  // This holds a figure to a limit, or only notes it if there is none. A limit on a figure that
  // is missing is a check that did not run.
  enum class Bound { kAtLeast, kAtMost };
  void hold(CardCheck check, std::optional<double> figure, std::optional<double> limit,
            Bound bound = Bound::kAtLeast);
};

inline CheckVerdict pass_if(bool holds) {
  return holds ? CheckVerdict::kPass : CheckVerdict::kFail;
}

// The text has four significant digits or more, and no exponent.
std::string figure_text(double figure);

// The stages that compare cards add their checks to each card.
void judge_inventory(std::span<TestedCard> cards);
void judge_peers(std::span<TestedCard> cards, double threshold);

// These judge a stage of one card, as far as it got.
void judge_memory(TestedCard& card);
void judge_transfers(TestedCard& card);
void judge_operators(TestedCard& card);
void judge_load(TestedCard& card);

std::vector<double> transfer_rates(const std::vector<TransferRound>& rounds,
                                   double TransferRound::* rate);

// This is the value that most cards have. In a tie there is none.
std::optional<std::string> commonest(const std::vector<std::string>& values);

}  // namespace opgauge
