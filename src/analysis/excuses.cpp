#include "analysis/excuses.h"

#include <algorithm>

#include "analysis/outcome.h"

namespace opgauge {
namespace {

bool concerns(const KnownFailure& known, const Record& record) {
  return std::ranges::count(known.labels, record["backend"]) > 0 &&
         known.matches(record.text("case_id"), record.text("case_name"));
}

void mark_if_known(Record& record, const Manifest& manifest) {
  if (!record.has_failed()) return;
  for (const KnownFailure& known : manifest.known_failures) {
    if (!known.has_expired && concerns(known, record)) return record.mark_as_known(known.reason);
  }
}

}  // namespace

void excuse_failures(std::span<Record> records, const Manifest& manifest,
                     std::span<const BackendRows> baselines) {
  for (Record& record : records) mark_if_known(record, manifest);
  for (size_t i = 0; i < records.size(); ++i) {
    Record& record = records[i];
    if (!record.has_failed()) continue;
    std::vector<const Record*> bases;
    if (!baselines.empty()) bases.push_back(baselines[i].find(record["case_id"]));
    for (const auto [base, now] : manifest.gate.pairs) {
      if (now == i) bases.push_back(&records[base]);
    }
    const auto fails_too = [&](const Record* base) {
      return change_in_outcome(base, &record).finding == Finding::kStillFailing;
    };
    if (bases.empty() && manifest.gate.is_only_a_base(i)) record.excuse("this build is the base");
    if (!bases.empty() && std::ranges::all_of(bases, fails_too))
      record.excuse("the base fails too");
  }
}

void count_known_failures(const Record& record, Manifest& manifest) {
  const bool passes = record.verdict() == Verdict::kPass;
  if (!passes && !record.is_wrong()) return;
  for (KnownFailure& known : manifest.known_failures) {
    // Another entry may have made it an xfail.
    if (!concerns(known, record) || (known.has_expired && !passes && !record.has_failed()))
      continue;
    // An old build may pass what the new one is known to fail.
    const auto backend =
        std::ranges::find(manifest.backends, record["backend"], &Manifest::Backend::name);
    if (manifest.gate.is_only_a_base(backend - manifest.backends.begin())) return;
    if (passes && known.passed == 0) known.first_pass = record["case_id"];
    ++(passes ? known.passed : known.failed);
  }
}

}  // namespace opgauge
