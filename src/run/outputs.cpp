#include "run/outputs.h"

#include <cstdlib>

#include "base/text.h"

namespace opgauge {

Outputs::Outputs(const OutputOptions& options, const Manifest& manifest)
    : gate_(manifest.gate),
      folder_(options.has_folder()
                  ? std::make_optional<RunFolder>(options.out, manifest, options.earlier)
                  : std::nullopt),
      printer_(options.format, manifest.backends.size() > 1) {
  for (const BackendRecord& backend : manifest.backends) {
    summary_.set_entry_points(backend.label, backend.info.entry_points);
  }
  if (!folder_) return;
  const std::vector<Record> earlier = folder_->take_earlier_records();
  const size_t rows_per_case = manifest.backends.size();
  for (; resumed_cases_ * rows_per_case < earlier.size(); ++resumed_cases_) {
    const auto records = std::span(earlier).subspan(resumed_cases_ * rows_per_case, rows_per_case);
    gate_.add_case(records);
    show_case(records);
  }
}

void Outputs::add_case(std::span<const Record> records) {
  gate_.add_case(records);
  add_rows(records);
}

void Outputs::add_rows(std::span<const Record> records) {
  if (folder_) folder_->add_case(records);
  show_case(records);
}

void Outputs::show_case(std::span<const Record> records) {
  for (const Record& record : records) summary_.add(record);
  printer_.add_case(records);
}

// The files come last, since they may say that the run passed only if nothing else can go wrong.
void Outputs::finish() {
  if (folder_) folder_->add_earlier_unmet_requirements(summary_);
  print("", gate_.conclude(summary_));
  if (folder_) folder_->finish(summary_);
}

void Outputs::salvage(const std::string& status, bool prints) {
  if (folder_) {
    folder_->add_earlier_unmet_requirements(summary_);
    folder_->abandon(status, summary_);
  }
  try {
    if (prints && !has_printed_) print(status);
  } catch (const UnusableError&) {
    return;  // the caller is about to report the first error, which this one repeats or follows
  }
}

void Outputs::print(const std::string& status, const std::string& gate_text) {
  has_printed_ = true;
  std::string closing = gate_text + summary_.text();
  if (!status.empty()) closing += "the run was " + status + " before its end\n";
  if (folder_) closing += "reports: " + printable(folder_->path().string()) + "\n";
  printer_.finish(closing);
}

}  // namespace opgauge
