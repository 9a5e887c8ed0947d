#pragma once

#include "config/plan.h"
#include "report/record_writer.h"

namespace opgauge {

// Logs how much was left out, and then `hint`. False, after an error message, if no case remains.
bool report_plan(const Plan& plan, std::string_view hint = "");

// `opgauge list`. As a table, it is one id a line.
ExitCode list_cases(const Plan& plan, Format format);

// `opgauge ops`
void list_ops();

}  // namespace opgauge
