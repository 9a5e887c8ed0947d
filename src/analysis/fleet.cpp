#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_set>

#include "analysis/backend_rows.h"
#include "analysis/compare.h"
#include "analysis/comparer.h"
#include "analysis/peers.h"
#include "base/text.h"
#include "store/latest.h"
#include "store/same_run.h"

namespace opgauge {
namespace {

// Each backend of each run is one device of the fleet.
struct FleetDevice {
  std::string name;  // node7:0, or node7:0 (run2)
  BackendRows backend;
};

struct CaseOnDevice {
  size_t device;
  std::string_view case_id;
  PeerComparison result;
};

struct DeviceTotals {
  std::array<int64_t, kPeerFindingNames.names.size()> findings{};
  std::vector<Speed> speeds;
  std::vector<double> ratios;
};

void require_the_same_sweep(const std::vector<StoredRun>& runs) {
  const StoredRun* first = nullptr;
  std::set<std::filesystem::path> paths;
  for (const StoredRun& run : runs) {
    std::error_code ignored;
    if (!paths.insert(std::filesystem::weakly_canonical(run.path / "", ignored)).second) {
      throw InputError({run.name()}, "this run is named twice");
    }
    if (run.records.empty() && !run.manifest) throw InputError({run.name()}, "the run has no rows");
    if (!run.manifest) continue;
    if (first == nullptr) first = &run;
    if (const auto difference =
            first_difference(*first->manifest, *run.manifest, SameRunFor::kFleet)) {
      throw InputError({run.name()}, fmt::format("it is not the sweep of {}: {} differ",
                                                 first->name(), difference->aspect));
    }
  }
}

// A CSV file alone has no hash of its sweep, and digests compare only on the same inputs.
void require_the_same_seeds(const FleetDevice& first, const FleetDevice& other) {
  if (first.backend.run().manifest && other.backend.run().manifest) return;
  for (const Record* row : other.backend.rows()) {
    const Record* twin = first.backend.find((*row)["case_id"]);
    if (twin == nullptr || row->is_wrong() || twin->is_wrong() || (*twin)["seed"] == (*row)["seed"])
      continue;
    throw InputError({other.backend.run().name()},
                     fmt::format("{} has seed {}, and in {} it has {}", (*row)["case_id"],
                                 (*row)["seed"], first.backend.run().name(), (*twin)["seed"]));
  }
}

std::string card_of(const BackendRows& backend) {
  const Record& row = *backend.rows().front();
  return fmt::format("{}:{}", row["host"], row["device"]);
}

void tell_apart(std::vector<FleetDevice>& devices, const auto& detail_of) {
  std::map<std::string, std::set<std::string>> details;
  for (const FleetDevice& device : devices) details[device.name].insert(detail_of(device.backend));
  for (FleetDevice& device : devices) {
    if (details[device.name].size() > 1)
      device.name += fmt::format(" ({})", detail_of(device.backend));
  }
}

std::string libraries_of(const BackendRows& backend) {
  return backend.description() == nullptr ? "" : library_hashes(*backend.description());
}

// A run with no rows has no device.
std::vector<FleetDevice> devices_of(const std::vector<StoredRun>& runs) {
  require_the_same_sweep(runs);
  std::vector<FleetDevice> devices;
  for (const StoredRun& run : runs) {
    for (BackendRows& backend : BackendRows::all_of(run)) {
      devices.push_back({card_of(backend), std::move(backend)});
      require_the_same_seeds(devices.front(), devices.back());
    }
  }
  const auto has_no_rows = [](const StoredRun& run) { return run.records.empty(); };
  if (devices.size() < 2 && std::ranges::none_of(runs, has_no_rows)) {
    throw InputError(
        {"command line"},
        "a fleet is two devices or more; name more runs, or make one with --device all");
  }
  tell_apart(devices, [](const BackendRows& backend) { return backend.run().name(); });
  tell_apart(devices, [](const BackendRows& backend) { return backend.label(); });
  return devices;
}

std::vector<std::string> warnings_about(const std::vector<FleetDevice>& devices) {
  SettingDifferences differences;
  std::vector<std::string> warnings;
  std::map<std::string, int> cards;
  for (const FleetDevice& device : devices) {
    const FleetDevice& first = devices.front();
    if (const std::string card = card_of(device.backend); ++cards[card] == 2)
      warnings.push_back(card + " is counted more than once");
    for (const Record* row : device.backend.rows()) {
      if (const Record* twin = first.backend.find((*row)["case_id"])) differences.add(*twin, *row);
    }
    const std::string ours = libraries_of(device.backend);
    if (!ours.empty() && !libraries_of(first.backend).empty() &&
        ours != libraries_of(first.backend)) {
      warnings.push_back(
          fmt::format("{} ran another build of the library than {}", device.name, first.name));
    }
  }
  std::ranges::move(differences.warnings(), std::back_inserter(warnings));
  return warnings;
}

std::vector<CaseOnDevice> compare_every_case(const std::vector<FleetDevice>& devices,
                                             double threshold) {
  std::unordered_set<std::string_view> done;
  std::vector<CaseOnDevice> entries;
  std::vector<const Record*> rows(devices.size());
  for (const FleetDevice& device : devices) {
    for (const Record* row : device.backend.rows()) {
      const std::string_view id = (*row)["case_id"];
      if (!done.insert(id).second) continue;
      std::ranges::transform(devices, rows.begin(),
                             [&](const FleetDevice& peer) { return peer.backend.find(id); });
      std::vector<PeerComparison> results = compare_with_peers(rows, threshold);
      for (size_t i = 0; i < devices.size(); ++i) entries.push_back({i, id, std::move(results[i])});
    }
  }
  return entries;
}

// The tests are corrected for all cases on all devices, since one odd device fails the fleet.
std::vector<DeviceTotals> add_speed_tests(std::vector<CaseOnDevice>& entries, size_t devices,
                                          const GateRules& rules) {
  std::vector<SpeedChange> changes;
  for (const CaseOnDevice& entry : entries) {
    if (entry.result.change) changes.push_back(*entry.result.change);
  }
  const std::vector<SpeedTest> speed_tests = test_speeds(changes, rules);
  auto speed_test = speed_tests.begin();
  std::vector<DeviceTotals> totals(devices);
  for (auto& [device, id, result] : entries) {
    if (result.change) {
      Speed speed = (speed_test++)->speed;
      // Being ahead of a peer is no fault, proven or not.
      if (result.change->high.value_or(HUGE_VAL) <= 1 + rules.threshold) speed = Speed::kSame;
      if (speed == Speed::kSlower) result.finding = std::min(result.finding, PeerFinding::kSlower);
      if (speed == Speed::kInconclusive)
        result.finding = std::min(result.finding, PeerFinding::kInconclusive);
      totals[device].speeds.push_back(speed);
      totals[device].ratios.push_back(result.change->ratio);
    }
    ++totals[device].findings.at(static_cast<size_t>(result.finding));
  }
  return totals;
}

std::vector<std::string> why_it_is_odd(const FleetDevice& device, const DeviceTotals& totals,
                                       const GateRules& rules) {
  std::vector<std::string> reasons;
  for (size_t i = 0; i <= static_cast<size_t>(PeerFinding::kSlower); ++i) {
    if (totals.findings[i] > 0)
      reasons.push_back(
          fmt::format("{} {}", totals.findings[i], kPeerFindingNames[PeerFinding(i)]));
  }
  const auto inconclusive = std::ranges::count(totals.speeds, Speed::kInconclusive);
  if (const auto reason = too_many_inconclusive(inconclusive, std::ssize(totals.speeds), rules))
    reasons.push_back(*reason);
  std::ranges::move(faults_beyond_rows(device.backend.run()), std::back_inserter(reasons));
  if (device.backend.is_idle()) reasons.emplace_back("no case was judged or timed");
  return reasons;
}

std::string describe(const DeviceTotals& totals) {
  return describe_mean_ratio(totals.ratios, "its peers").value_or("not timed beside a peer");
}

ComparisonTable::Row table_row_for(const CaseOnDevice& entry, const FleetDevice& device) {
  using enum ComparisonTable::Tone;
  const PeerComparison& result = entry.result;
  const std::optional<SpeedChange>& change = result.change;
  const auto tone = result.finding == PeerFinding::kInconclusive ? kDoubtful : kPlain;
  return {result.finding <= PeerFinding::kSlower ? kBad : tone,
          {kPeerFindingNames[result.finding], device.name, std::string(entry.case_id),
           number_cell(result.median_us), number_cell(result.peers_us),
           change ? number_cell(change->ratio) : "", change ? number_cell(change->low) : "",
           change ? number_cell(change->high) : "", result.detail}};
}

}  // namespace

ComparisonTable compare_fleet(const std::vector<std::string>& paths, const Encoding& encoding,
                              const GateRules& rules) {
  std::vector<StoredRun> runs;
  for (const std::string& path : without_latest(paths)) runs.push_back(read_run(path, encoding));
  const std::vector<FleetDevice> devices = devices_of(runs);
  std::vector<CaseOnDevice> entries = compare_every_case(devices, rules.threshold);
  const std::vector<DeviceTotals> totals = add_speed_tests(entries, devices.size(), rules);

  ComparisonTable table =
      start_table({"finding", "device", "case_id"},
                  {"median_us", "peers_us", "ratio", "ratio_low", "ratio_high"}, rules);
  table.title = fmt::format("a fleet of {} devices", devices.size());
  table.warnings = warnings_about(devices);
  if (const auto change = changed_sources(runs)) table.warnings.push_back(*change);
  for (size_t i = 0; i < devices.size(); ++i) {
    const FleetDevice& device = devices[i];
    table.facts.emplace_back(
        device.name, fmt::format("{}, from {}: {}", (*device.backend.rows().front())["device_name"],
                                 device.backend.run().name(), describe(totals[i])));
    const std::vector<std::string> reasons = why_it_is_odd(device, totals[i], rules);
    if (reasons.empty()) continue;
    table.summary.push_back(
        fmt::format("{} is odd: {}; {}", device.name, join(reasons, ", "), describe(totals[i])));
  }
  const size_t in_line = devices.size() - table.summary.size();
  for (const StoredRun& run : runs) {
    if (!run.records.empty()) continue;
    table.summary.push_back(fmt::format("{} is odd: it ran no case; {}",
                                        printable(run.manifest.value().host.name),
                                        join(faults_beyond_rows(run), ", ")));
  }
  table.passed = table.summary.empty();
  table.summary.push_back(fmt::format(
      "{} of {} devices are in line with their peers, over {}", in_line, devices.size(),
      counted(std::ssize(entries) / std::max<int64_t>(std::ssize(devices), 1), "case")));
  std::ranges::stable_sort(entries, {},
                           [](const CaseOnDevice& entry) { return entry.result.finding; });
  std::vector<std::string> suspects;
  for (const CaseOnDevice& entry : entries) {
    const FleetDevice& device = devices[entry.device];
    table.rows.push_back(table_row_for(entry, device));
    if (entry.result.finding == PeerFinding::kInconclusive &&
        looks_slower(entry.result.change.value(), rules)) {
      suspects.push_back(fmt::format("{} on {}", entry.case_id, device.name));
    }
  }
  if (!suspects.empty()) table.warnings.push_back(likely_slower_warning(suspects));
  return table;
}

}  // namespace opgauge
