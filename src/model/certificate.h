#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/names.h"
#include "model/comparison_table.h"

namespace opgauge {

enum class Stage { kInventory, kMemory, kTransfers, kOperators, kLoad, kPeers };
inline constexpr EnumNames<Stage, 6> kStageNames{
    "stage", {"inventory", "memory", "transfers", "operators", "load", "peers"}};

// The worst comes first. A check that could not run is kNotRun, and keeps its card from being
// accepted. kNoted is a fact that nothing was asked of.
enum class CheckVerdict { kFail, kNotRun, kPass, kNoted };
inline constexpr EnumNames<CheckVerdict, 4> kCheckVerdictNames{
    "verdict", {"fail", "not run", "pass", "noted"}};

// A CardCheck is one line of a certificate. A measured number has no unit in its text.
struct CardCheck {
  Stage stage;
  std::string name;
  CheckVerdict verdict;
  std::string ordered{};
  std::string measured{};
  std::string unit{};
  std::string detail{};
};

// A Certificate is text and figures, from which every format is made.
struct Certificate {
  struct RateCurve {
    std::string case_id;
    std::string unit;
    std::vector<double> seconds{};
    std::vector<double> rates{};
  };

  // A subject is a card, a host, or all hosts. What it is not stays empty.
  struct Subject {
    std::string host{};
    std::optional<int> card{};
    std::vector<CardCheck> checks{};
    std::vector<RateCurve> curves{};
    Facts facts{};

    std::string name() const {
      if (host.empty()) return "all hosts";
      return card ? host + " card " + std::to_string(*card) : host;
    }
    CheckVerdict verdict(std::optional<Stage> stage = std::nullopt) const {
      CheckVerdict worst = CheckVerdict::kNoted;
      for (const CardCheck& check : checks) {
        if (!stage || check.stage == stage) worst = std::min(worst, check.verdict);
      }
      return worst;
    }
  };

  std::string title{};
  Facts facts{};
  std::vector<Subject> subjects{};
  std::vector<std::string> not_tested{};

  CheckVerdict verdict() const {
    CheckVerdict worst = CheckVerdict::kNoted;
    for (const Subject& subject : subjects) worst = std::min(worst, subject.verdict());
    return worst;
  }
  bool is_accepted() const { return verdict() == CheckVerdict::kPass; }
};

}  // namespace opgauge
