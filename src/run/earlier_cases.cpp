#include "run/earlier_cases.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "base/plural.h"
#include "config/expand.h"
#include "run/backend_run.h"
#include "run/replay.h"

namespace opgauge {
namespace {

using Ids = std::vector<std::string>;

// A run holds each id once, so the case itself can come before it only as a copy.
Ids distinct_ids(const std::deque<std::string>& earlier, const std::string& own) {
  const std::string stem = own.substr(0, own.find("/copy="));
  std::unordered_set<std::string> seen;
  Ids ids;
  for (const std::string& id : std::views::reverse(earlier)) {
    const std::string& usable = id != own ? id : (own == stem ? id_of_copy(stem, 2) : stem);
    if (seen.insert(usable).second) ids.push_back(usable);
  }
  std::ranges::reverse(ids);
  return ids;
}

class Search {
 public:
  Search(const Row& row, RemoteBackend& backend) : row_(row), backend_(backend) {}

  bool fails_after(const Ids& earlier) {
    backend_.end_worker();
    for (const std::string& id : earlier) {
      if (is_out_of_time()) return false;
      check_only(case_from_id(id), row_.settings, backend_);
    }
    return is_failure(check_only(row_.test_case, row_.settings, backend_).verdict);
  }

  // The likeliest come first: the case before, then those of the same operator, then all.
  std::optional<Ids> find_among(const Ids& earlier) {
    Ids of_its_op = earlier;
    std::erase_if(of_its_op,
                  [&](const auto& id) { return !id.starts_with(row_.test_case.op->name + "/"); });
    for (const Ids& ids : {Ids{earlier.back()}, of_its_op, earlier}) {
      if (!ids.empty() && fails_after(ids)) return halved(ids);
    }
    return std::nullopt;
  }

 private:
  Ids halved(const Ids& ids) {
    if (ids.size() == 1) return ids;
    const auto middle = ids.begin() + std::ssize(ids) / 2;
    for (const Ids& half : {Ids(middle, ids.end()), Ids(ids.begin(), middle)}) {
      if (fails_after(half)) return halved(half);
    }
    return ids;
  }

  bool is_out_of_time() const {
    constexpr std::chrono::seconds kLongest(60);
    return std::chrono::steady_clock::now() > start_ + kLongest;
  }

  const Row& row_;
  RemoteBackend& backend_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

void explain_failure(Row& row, RemoteBackend& backend) {
  constexpr size_t kMostInACommand = 500;
  const Ids earlier = distinct_ids(backend.earlier_cases(), row.test_case.id);
  Search search(row, backend);
  if (search.fails_after({})) return;
  row.fails_alone = false;
  const std::optional<Ids> needed = search.find_among(earlier);
  if (!needed || needed->size() > kMostInACommand) {
    return add_note(row.result, "it passes alone, so repeat the whole run to see it again");
  }
  add_note(row.result, "it passes alone, and needs " +
                           (needed->size() == 1 ? "the earlier case " + needed->front()
                                                : counted(std::ssize(*needed), "earlier case")));
  // Timed launches between the cases would be another history.
  RunSettings settings = row.settings;
  if (settings.mode == Mode::kBoth) settings = {settings.seed, settings.tolerances, Mode::kCheck};
  settings.timeout = row.settings.timeout;
  row.replay = replay_command(row.test_case, settings, backend, *needed);
}

}  // namespace

void EarlierCaseSearch::explain(Row& row, RemoteBackend& backend) {
  // A library that fails thousands of cases would otherwise start as many workers.
  constexpr std::chrono::seconds kAllowance(10);
  if (backend.earlier_cases().empty() || backend.has_changed_on_disk()) return;
  const Clock::time_point start = Clock::now();
  const bool is_first = seen_.emplace(row.test_case.op, kind_of_reason(row.result.reason)).second;
  if (!is_first && spent_ > kAllowance + (start - began_) / 3) {
    return add_note(row.result, "not run again alone");
  }
  try {
    explain_failure(row, backend);
  } catch (const UnusableError&) {
    return;  // The row must not be lost. The next case meets the same error, and ends the run.
  }
  spent_ += Clock::now() - start;
}

}  // namespace opgauge
