#include <fmt/format.h>

#include <map>

#include "analysis/acceptance/checks.h"
#include "base/text.h"

namespace opgauge {
namespace {

using enum CheckVerdict;
using CardList = std::vector<TestedCard*>;

// Without an order, the only sign of a wrong model is that the other cards are of another.
void judge_models(const CardList& cards) {
  std::vector<std::string> models;
  for (const TestedCard* card : cards) models.push_back(card->record.soc);
  const std::optional<std::string> usual = commonest(models);
  for (TestedCard* card : cards) {
    const std::string& soc = card->record.soc;
    const std::vector<std::string>& ordered = card->host.order.socs;
    CardCheck check{Stage::kInventory, "model", kNoted, join(ordered, " or "), soc};
    if (!ordered.empty()) {
      check.verdict = pass_if(
          std::ranges::any_of(ordered, [&](const auto& glob) { return matches_glob(glob, soc); }));
    } else if (soc != usual) {
      check.verdict = kFail;
      check.detail = "the cards are of different models, and no order says which is right";
    }
    card->add(check);
  }
}

struct Amount {
  const char* name;
  const char* unit;
  std::optional<Limit> limit;
  // The order and the record count this many for each unit.
  double scale;
  std::optional<double> (*of)(const CardRecord&);
};

// A card that has less than another of its model has lost a part. Drivers keep a little memory.
void judge_amount(const CardList& cards, const Amount& amount) {
  constexpr double kLeastShare = 0.98;
  const auto scaled = [&](std::optional<double> value) {
    return value ? std::optional(*value / amount.scale) : value;
  };
  std::map<std::string, double> most;
  for (const TestedCard* card : cards) {
    double& of_model = most[card->record.soc];
    of_model = std::max(of_model, scaled(amount.of(card->record)).value_or(0));
  }
  for (TestedCard* card : cards) {
    const std::optional<double> value = scaled(amount.of(card->record));
    const double best = most[card->record.soc];
    card->hold({.stage = Stage::kInventory,
                .name = amount.name,
                .verdict = kNoted,
                .unit = amount.unit,
                .detail = value ? "" : "the runtime does not give it"},
               value, amount.limit ? scaled(card->host.order[*amount.limit]) : std::nullopt);
    if (!value || *value >= (amount.scale > 1 ? kLeastShare : 1) * best) continue;
    CardCheck& check = card->subject.checks.back();
    check.verdict = kFail;
    check.detail = "another card of this model has " + figure_text(best);
  }
}

void judge_identities(const CardList& cards) {
  std::map<std::string, int> uses;
  for (const TestedCard* card : cards) ++uses[card->record.identity.uuid];
  for (TestedCard* card : cards) {
    const CardIdentity& identity = card->record.identity;
    const bool is_repeated = uses[identity.uuid] > 1;
    if (identity.uuid.empty()) {
      card->not_tested.emplace_back("The runtime gives no UUID, so only its index names the card.");
    } else {
      card->add({Stage::kInventory, "uuid", is_repeated ? kFail : kNoted, "", identity.uuid, "",
                 is_repeated ? "another card has it too, so one card is counted twice" : ""});
    }
    if (!identity.pci_address.empty())
      card->add({Stage::kInventory, "pci address", kNoted, "", identity.pci_address});
  }
}

// A library's hash stands for its version.
std::map<std::string, std::string> all_versions(const TestedCard& card) {
  constexpr size_t kHashDigits = 12;
  std::map<std::string, std::string> versions = card.record.identity.versions;
  versions["opgauge"] = card.host.tool_version;
  for (const Manifest::Library& library : card.host.libraries)
    versions[std::filesystem::path(library.path).filename()] +=
        library.sha256.value_or("").substr(0, kHashDigits);
  return versions;
}

void judge_versions(const CardList& cards) {
  std::map<std::string, std::vector<std::string>> by_part;
  for (size_t i = 0; i < cards.size(); ++i) {
    for (const auto& [part, version] : all_versions(*cards[i]))
      by_part.try_emplace(part, cards.size(), "none").first->second[i] = version;
  }
  std::vector<std::vector<std::string>> odd(cards.size());
  for (const auto& [part, versions] : by_part) {
    const std::optional<std::string> usual = commonest(versions);
    for (size_t i = 0; i < cards.size(); ++i) {
      if (versions[i] == usual) continue;
      odd[i].push_back(fmt::format("{} is {}, {}", part, versions[i],
                                   usual ? "where most have " + *usual : "and not on all cards"));
    }
  }
  for (size_t i = 0; cards.size() > 1 && i < cards.size(); ++i) {
    cards[i]->add({Stage::kInventory, "versions", pass_if(odd[i].empty()), "all alike",
                   odd[i].empty() ? "alike" : "mixed", "", join(odd[i], "; ")});
  }
}

}  // namespace

void judge_inventory(std::span<TestedCard> cards) {
  CardList opened;
  for (TestedCard& card : cards) {
    if (!card.record.has_finished(Stage::kInventory)) continue;
    opened.push_back(&card);
    card.add({Stage::kInventory, "opens", kPass, "", "yes"});
  }
  judge_models(opened);
  using Figure = std::optional<double>;
  judge_amount(opened, {"memory", "GiB", Limit::kMemory, 0x1p30,
                        [](const CardRecord& card) -> Figure { return card.memory_bytes; }});
  judge_amount(opened, {"cores", "", Limit::kCores, 1,
                        [](const CardRecord& card) -> Figure { return card.identity.cores; }});
  judge_amount(opened, {"vector cores", "", std::nullopt, 1, [](const CardRecord& card) -> Figure {
                          return card.identity.vector_cores;
                        }});
  judge_identities(opened);
  judge_versions(opened);
}

}  // namespace opgauge
