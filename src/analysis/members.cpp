#include "analysis/members.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/differences.h"
#include "report/run_facts.h"

namespace opgauge {
namespace {

void require_the_same_sweep(const std::vector<StoredRun>& runs) {
  const StoredRun* model = nullptr;
  std::set<std::filesystem::path> paths;
  for (const StoredRun& run : runs) {
    std::error_code ignored;
    if (!paths.insert(std::filesystem::weakly_canonical(run.path / "", ignored)).second) {
      throw InputError({name_of(run)}, "this run is named twice");
    }
    if (run.records.empty() && run.manifest.is_null())
      throw InputError({name_of(run)}, "the run has no rows");
    if (run.manifest.is_null()) continue;
    if (model == nullptr) model = &run;
    if (text_at(run.manifest, "/plan_hash") == text_at(model->manifest, "/plan_hash")) continue;
    throw InputError({name_of(run)},
                     fmt::format("it is not the sweep of {}: the cases, the seed or "
                                 "other settings differ",
                                 name_of(*model)));
  }
}

// A CSV file alone has no hash of its sweep, and digests compare only on the same inputs.
void require_the_same_seeds(const Member& first, const Member& other) {
  if (!first.side.run().manifest.is_null() && !other.side.run().manifest.is_null()) return;
  for (const Record* row : other.side.rows()) {
    const Record* twin = first.side.find((*row)["case_id"]);
    if (twin == nullptr || is_failure(row->verdict()) || is_failure(twin->verdict()) ||
        (*twin)["seed"] == (*row)["seed"])
      continue;
    throw InputError({name_of(other.side.run())},
                     fmt::format("{} has seed {}, and in {} it has {}", (*row)["case_id"],
                                 (*row)["seed"], name_of(first.side.run()), (*twin)["seed"]));
  }
}

std::string card_of(const RunSide& side) {
  const Record& row = *side.rows().front();
  return fmt::format("{}:{}", row["host"], row["device"]);
}

template <class Detail>
void tell_apart(std::vector<Member>& members, Detail detail_of) {
  std::map<std::string, std::set<std::string>> details;
  for (const Member& member : members) details[member.name].insert(detail_of(member.side));
  for (Member& member : members) {
    if (details[member.name].size() > 1)
      member.name += fmt::format(" ({})", detail_of(member.side));
  }
}

std::string libraries_of(const RunSide& side) {
  if (side.run().manifest.is_null()) return "";
  for (const auto& backend : side.run().manifest["backends"]) {
    if (text_at(backend, "/name") == side.label()) return operator_hashes(backend);
  }
  return "";
}

}  // namespace

std::vector<Member> members_of(const std::vector<StoredRun>& runs) {
  require_the_same_sweep(runs);
  std::vector<Member> members;
  for (const StoredRun& run : runs) {
    for (RunSide& side : RunSide::all_of(run)) {
      members.push_back({card_of(side), std::move(side)});
      require_the_same_seeds(members.front(), members.back());
    }
  }
  const auto has_no_rows = [](const StoredRun& run) { return run.records.empty(); };
  if (members.size() < 2 && std::ranges::none_of(runs, has_no_rows)) {
    throw InputError(
        {"command line"},
        "a fleet is two devices or more; name more runs, or make one with --device all");
  }
  tell_apart(members, [](const RunSide& side) { return name_of(side.run()); });
  tell_apart(members, [](const RunSide& side) { return side.label(); });
  return members;
}

std::vector<std::string> warnings_about(const std::vector<Member>& members) {
  Differences differences;
  std::vector<std::string> warnings;
  std::map<std::string, int> cards;
  for (const Member& member : members) {
    const Member& first = members.front();
    if (const std::string card = card_of(member.side); ++cards[card] == 2)
      warnings.push_back(card + " is counted more than once");
    for (const Record* row : member.side.rows()) {
      if (const Record* twin = first.side.find((*row)["case_id"])) differences.add(*twin, *row);
    }
    const std::string ours = libraries_of(member.side);
    if (!ours.empty() && !libraries_of(first.side).empty() && ours != libraries_of(first.side)) {
      warnings.push_back(
          fmt::format("{} ran another build of the library than {}", member.name, first.name));
    }
  }
  std::ranges::move(differences.warnings(), std::back_inserter(warnings));
  return warnings;
}

}  // namespace opgauge
