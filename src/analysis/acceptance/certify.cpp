#include "analysis/acceptance/certify.h"

#include <fmt/format.h>

#include <set>

#include "analysis/acceptance/checks.h"
#include "analysis/compare.h"
#include "base/text.h"

namespace opgauge {
namespace {

using enum CheckVerdict;

// A stage that ended early, or that has nothing to show, is never a pass.
void judge_stage_ends(TestedCard& card) {
  for (const Stage stage :
       {Stage::kInventory, Stage::kMemory, Stage::kTransfers, Stage::kOperators, Stage::kLoad}) {
    const auto add = [&](CheckVerdict verdict, const std::string& why) {
      card.add({.stage = stage, .name = "the stage", .verdict = verdict, .detail = why});
    };
    const auto end = card.record.stages.find(kStageNames[stage]);
    if (end == card.record.stages.end()) {
      add(kNotRun, "the test ended before this stage did");
    } else if (!end->second.error.empty()) {
      add(kFail, end->second.error);
    } else if (!end->second.obstacle.empty()) {
      add(kNotRun, end->second.obstacle);
    } else if (card.subject.verdict(stage) == kNoted) {
      add(kNotRun, "nothing was measured");
    }
  }
}

CardCheck count_check(const char* name, size_t count, std::optional<double> ordered) {
  return {Stage::kInventory, name, ordered ? pass_if(double(count) >= *ordered) : kNoted,
          ordered ? "at least " + figure_text(*ordered) : "", std::to_string(count)};
}

std::string with_hash(const std::string& text, const std::string& sha256) {
  return text + "\nSHA-256 " + (sha256.empty() ? "not known" : sha256);
}

Facts facts_of_host(const Acceptance& host) {
  const Order& order = host.order;
  Facts facts = {{"Started", host.started},
                 {"Finished", host.finished.value_or("never")},
                 {"Command", shell_command(host.command)},
                 {"Order", order.path.empty() ? "none" : with_hash(order.path, order.sha256)},
                 {"System", host.host.system + "; " + host.host.processor},
                 {"Tool", "opgauge " + host.tool_version}};
  std::map<std::string, std::set<std::string>> versions;
  for (const CardRecord& card : host.cards) {
    for (const auto& [part, version] : card.identity.versions) versions[part].insert(version);
  }
  std::vector<std::string> parts;
  parts.reserve(versions.size());
  for (const auto& [part, all] : versions)
    parts.push_back(part + " " + join({all.begin(), all.end()}, " and "));
  facts.emplace_back("Versions", parts.empty() ? "the runtime gives none" : join(parts, "; "));
  for (const Manifest::Library& library : host.libraries)
    facts.emplace_back("Library", with_hash(library.path, library.sha256.value_or("")));
  for (const Acceptance::CommandRun& run : host.command_runs)
    facts.emplace_back(run.file, with_hash(order.command, run.sha256));
  return facts;
}

Certificate::Subject judge_host(const Acceptance& host, const std::string& name,
                                std::span<const Acceptance> all_hosts) {
  size_t most_cards = 0;
  bool is_any_ordered = false;
  for (const Acceptance& other : all_hosts) {
    most_cards = std::max(most_cards, other.cards.size());
    is_any_ordered |= !other.order.path.empty();
  }
  Certificate::Subject subject{.host = name, .facts = facts_of_host(host)};
  std::vector<CardCheck>& checks = subject.checks;
  checks.push_back(count_check("cards", host.cards.size(), host.order[Limit::kDevices]));
  if (checks.back().verdict == kNoted && host.cards.size() < most_cards) {
    checks.back().verdict = kFail;
    checks.back().detail =
        fmt::format("another host has {}, and no order says which is right", most_cards);
  }
  if (is_any_ordered && host.order.path.empty())
    checks.push_back(
        {Stage::kInventory, "the order", kNotRun, "", "", "", "only other hosts had one"});
  for (const Acceptance::CommandRun& run : host.command_runs) {
    checks.push_back({Stage::kLoad, run.file, run.exit_code == 0 ? kNoted : kNotRun, "",
                      fmt::format("exit {}", run.exit_code), "", "the order's command wrote it"});
  }
  if (host.status != kComplete) {
    checks.push_back({Stage::kLoad, "the test", kNotRun, "", "", "",
                      host.status == kRunning ? "it is still running, or was killed"
                                              : "it was " + host.status + " before its end"});
  }
  return subject;
}

// A note that holds for only some cards names them.
std::vector<std::string> gather_not_tested(const std::vector<TestedCard>& cards) {
  std::map<std::string, std::vector<std::string>> names_by_note;
  for (const TestedCard& card : cards) {
    for (const std::string& note : card.not_tested)
      names_by_note[note].push_back(card.subject.name());
  }
  std::vector<std::string> notes;
  notes.reserve(names_by_note.size());
  for (const auto& [note, names] : names_by_note)
    notes.push_back(names.size() == cards.size() ? note : note + " (" + join(names, ", ") + ")");
  notes.emplace_back(
      "Links between cards, the network, video units, and operators outside the catalogue.");
  notes.emplace_back(
      "Temperature, power, and memory errors that ECC corrected: the runtime does not give them.");
  return notes;
}

// Containers may share a host's name, so a repeated name is numbered.
std::vector<std::string> host_names(std::span<const Acceptance> hosts) {
  std::map<std::string, int> uses;
  std::vector<std::string> names;
  for (const Acceptance& host : hosts) {
    const int use = ++uses[host.host.name];
    names.push_back(printable(host.host.name) + (use > 1 ? fmt::format("#{}", use) : ""));
  }
  return names;
}

Certificate certify(std::span<const Acceptance> hosts, double threshold) {
  const std::vector<std::string> names = host_names(hosts);
  std::vector<TestedCard> cards;
  std::set<std::string> titles;
  std::set<double> durations;
  std::set<std::string> days;
  for (size_t i = 0; i < hosts.size(); ++i) {
    for (const CardRecord& card : hosts[i].cards)
      cards.push_back({hosts[i], card, {names[i], card.index}});
    if (!hosts[i].order.name.empty()) titles.insert(hosts[i].order.name);
    durations.insert(hosts[i].load_seconds);
    days.insert(hosts[i].started.substr(0, hosts[i].started.find('T')));
  }
  judge_inventory(cards);
  std::set<std::string> models;
  for (TestedCard& card : cards) {
    if (!card.record.soc.empty()) models.insert(card.record.soc);
    if (card.host.order.path.empty())
      card.not_tested.emplace_back("What was bought: there was no order to hold the cards to.");
    for (const auto judge :
         {judge_memory, judge_transfers, judge_operators, judge_load, judge_stage_ends})
      judge(card);
  }
  judge_peers(cards, threshold);

  const auto range = [](const std::string& low, const std::string& high) {
    return low == high ? low : low + " to " + high;
  };
  Certificate certificate{
      .title = join({titles.begin(), titles.end()}, "; "),
      .facts = {{"Model", join({models.begin(), models.end()}, "; ")},
                {"Tested on", range(*days.begin(), *days.rbegin()) + " (UTC)"},
                {"Load", range(figure_text(*durations.begin()), figure_text(*durations.rbegin())) +
                             " s, on all cards of a host at once"}},
      .not_tested = gather_not_tested(cards)};
  auto card = cards.begin();
  for (size_t i = 0; i < hosts.size(); ++i) {
    certificate.subjects.push_back(judge_host(hosts[i], names[i], hosts));
    for (; card != cards.end() && &card->host == &hosts[i]; ++card) {
      std::ranges::stable_sort(card->subject.checks, {}, &CardCheck::stage);
      certificate.subjects.push_back(std::move(card->subject));
    }
  }
  return certificate;
}

}  // namespace

Certificate certify_host(const Acceptance& host) { return certify({&host, 1}, kFleetThreshold); }

Certificate certify_fleet(std::span<const Acceptance> hosts,
                          const std::vector<std::string>& silent_hosts, double threshold) {
  Certificate certificate = certify(hosts, threshold);
  std::optional<double> ordered;
  std::set<std::string> names;
  for (const Acceptance& host : hosts) {
    ordered = std::max(ordered, host.order[Limit::kHosts]);
    // A host that was tested twice is one host. Only its cards' UUIDs could show that it is two.
    names.insert(host.host.name + host.cards.front().identity.uuid);
  }
  for (const std::string& name : silent_hosts) {
    certificate.subjects.push_back(
        {.host = name,
         .checks = {{Stage::kInventory, "the test", kNotRun, "", "", "", "its folder is empty"}}});
  }
  certificate.subjects.insert(certificate.subjects.begin(),
                              {.checks = {count_check("hosts", names.size(), ordered)}});
  return certificate;
}

}  // namespace opgauge
