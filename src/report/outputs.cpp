#include "report/outputs.h"

#include <cstdlib>

#include "base/log.h"
#include "base/text.h"

namespace opgauge {

Outputs::Outputs(const OutputOptions& options, const Manifest& manifest)
    : names_backends_(manifest.backends.size() > 1) {
  if (options.has_folder()) folder_.emplace(options.out, manifest, options.resume);
  if (options.format != Format::kTable) {
    writer_.emplace(OutputFile::standard_output(), options.format);
  }
  if (!folder_) return;
  const std::vector<Record> earlier = folder_->take_earlier_records();
  const size_t rows_per_case = manifest.backends.size();
  for (; resumed_cases_ * rows_per_case < earlier.size(); ++resumed_cases_) {
    show_case(std::span(earlier).subspan(resumed_cases_ * rows_per_case, rows_per_case));
  }
}

void Outputs::add_case(std::span<const Record> records) {
  if (folder_) folder_->add_case(records);
  show_case(records);
}

void Outputs::show_case(std::span<const Record> records) {
  for (const Record& record : records) summary_.add(record);
  if (writer_) {
    writer_->write(records);
  } else {
    table_.add_case(records, names_backends_);
  }
}

void Outputs::finish() {
  if (folder_) folder_->finish("complete", summary_);
  print("");
}

void Outputs::salvage(const std::string& status, bool prints) {
  try {
    if (folder_) folder_->finish(status, summary_);
  } catch (const UnusableError& error) {
    log_warning(error.what());
  }
  try {
    if (prints) print(status);
  } catch (const UnusableError&) {
    return;  // the caller is about to report the first error, which this one repeats or follows
  }
}

void Outputs::print(const std::string& status) {
  std::string closing = summary_.text();
  if (!status.empty()) closing += "the run was " + status + " before its end\n";
  if (folder_) closing += "reports: " + printable(folder_->path().string()) + "\n";
  if (writer_) {
    writer_->finish();
    return log_info(trim(closing));
  }
  OutputFile output = OutputFile::standard_output();
  const bool coloured = output.is_terminal() && std::getenv("NO_COLOR") == nullptr;
  output.write(table_.text(coloured) + "\n" + closing);
}

}  // namespace opgauge
