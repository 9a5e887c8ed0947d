#include "run/earlier_cases.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "base/text.h"
#include "config/expand.h"
#include "run/backend_run.h"
#include "run/replay.h"

namespace opgauge {
namespace {

using Cases = std::vector<PackedCase>;

// A run holds each id once, so the case itself can come before it only as a copy.
Cases distinct_cases(const std::deque<PackedCase>& earlier, const std::string& own_id) {
  const std::string original = id_of_original(own_id);
  std::unordered_set<std::string> seen;
  Cases cases;
  for (PackedCase packed : std::views::reverse(earlier)) {
    if (packed.id == own_id) packed.id = own_id == original ? id_of_copy(original, 2) : original;
    if (seen.insert(packed.id).second) cases.push_back(std::move(packed));
  }
  std::ranges::reverse(cases);
  return cases;
}

class Search {
 public:
  Search(const Row& row, RemoteBackend& backend) : row_(row), backend_(backend) {}

  bool fails_after(const Cases& earlier) {
    constexpr double kMostSeconds = 60;
    backend_.end_worker();
    for (const PackedCase& packed : earlier) {
      if (watch_.seconds() > kMostSeconds) return false;
      check_only(packed, row_.settings, backend_);
    }
    return is_failure(check_only(pack(row_.test_case), row_.settings, backend_).verdict);
  }

  // The likeliest cases come first: the case before, then those of the same operator, then all.
  std::optional<Cases> find_among(const Cases& earlier) {
    Cases of_its_op = earlier;
    std::erase_if(of_its_op,
                  [&](const PackedCase& packed) { return packed.op != row_.test_case.op; });
    for (const Cases& cases : {Cases{earlier.back()}, of_its_op, earlier}) {
      if (!cases.empty() && fails_after(cases)) return halved(cases);
    }
    return std::nullopt;
  }

 private:
  Cases halved(const Cases& cases) {
    if (cases.size() == 1) return cases;
    const auto middle = cases.begin() + std::ssize(cases) / 2;
    for (const Cases& half : {Cases(middle, cases.end()), Cases(cases.begin(), middle)}) {
      if (fails_after(half)) return halved(half);
    }
    return cases;
  }

  const Row& row_;
  RemoteBackend& backend_;
  Stopwatch watch_;
};

void explain_failure(Row& row, RemoteBackend& backend) {
  constexpr size_t kMostInACommand = 500;
  const Cases earlier = distinct_cases(backend.earlier_cases(), row.test_case.id);
  Search search(row, backend);
  if (search.fails_after({})) return;
  row.fails_alone = false;
  const std::optional<Cases> needed = search.find_among(earlier);
  if (!needed || needed->size() > kMostInACommand) {
    return row.result.add_note("it passes alone, so repeat the whole run to see it again");
  }
  row.result.add_note("it passes alone, and needs " +
                      (needed->size() == 1 ? "the earlier case " + needed->front().id
                                           : counted(std::ssize(*needed), "earlier case")));
  // Timed launches between the cases would be another history.
  RunSettings settings = row.settings;
  if (settings.mode == Mode::kBoth) settings = {settings.seed, settings.tolerances, Mode::kCheck};
  settings.timeout = row.settings.timeout;
  settings.plugin_level = row.settings.plugin_level;
  row.replay = replay_command(pack(row.test_case), settings, backend, *needed);
}

}  // namespace

void EarlierCaseSearch::explain(Row& row, RemoteBackend& backend) {
  // A library that fails thousands of cases would otherwise start as many workers.
  constexpr double kSecondsAllowed = 10;
  if (backend.earlier_cases().empty() || backend.has_changed_on_disk() ||
      !backend.options().wrapper.empty())
    return;
  const Stopwatch watch;
  const bool is_first = seen_.emplace(row.test_case.op, row.result.failure.value()).second;
  if (!is_first && seconds_spent_ > kSecondsAllowed + since_began_.seconds() / 3) {
    return row.result.add_note("not run again alone");
  }
  try {
    explain_failure(row, backend);
  } catch (const UnusableError&) {
    return;  // The row must not be lost. The next case meets the same error, and ends the run.
  }
  seconds_spent_ += watch.seconds();
}

}  // namespace opgauge
