#pragma once

#include <nlohmann/json_fwd.hpp>

#include "base/output_file.h"
#include "report/html/page.h"
#include "store/record.h"
#include "store/summary.h"

namespace opgauge {

// report.html. Rows go to the file as they come, so its memory does not grow with the run.
class RunPage {
 public:
  explicit RunPage(OutputFile file);

  void add(const Record& record);
  void finish(const nlohmann::ordered_json& manifest, const Summary& summary);

 private:
  OutputFile file_;
  PageRows rows_;
  std::string unwritten_;
};

}  // namespace opgauge
