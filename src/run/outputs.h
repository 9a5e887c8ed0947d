#pragma once

#include <optional>

#include "analysis/build_gate.h"
#include "report/printer.h"
#include "store/run_folder.h"

namespace opgauge {

struct OutputOptions {
  std::optional<std::string> out;  // a folder, or "none"; by default a new one
  EarlierRun earlier = EarlierRun::kRefuse;
  Format format = Format::kTable;

  bool has_folder() const { return out != "none"; }
};

// Everything that the rows of a run go to.
class Outputs {
 public:
  Outputs(const OutputOptions& options, const Manifest& manifest);

  Summary& summary() { return summary_; }
  const std::optional<RunFolder>& folder() const { return folder_; }
  bool prints_as_it_goes() const { return printer_.prints_as_it_goes(); }

  // How many cases of the plan an earlier run has finished.
  size_t resumed_cases() const { return resumed_cases_; }

  // One record for each backend.
  void add_case(std::span<const Record> records);
  // Rows that the gate does not see: the failures of a soak.
  void add_rows(std::span<const Record> records);

  // If this throws, salvage() must follow.
  void finish();

  // After an error: what has been measured is kept and shown, as far as that can be done.
  void salvage(const std::string& status, bool prints);

 private:
  void show_case(std::span<const Record> records);
  void print(const std::string& status, const std::string& gate_text = "");

  BuildGate gate_;
  std::optional<RunFolder> folder_;
  Printer printer_;
  Summary summary_;
  size_t resumed_cases_ = 0;
  bool has_printed_ = false;
};

}  // namespace opgauge
