#pragma once

#include "plan/plan.h"
#include "report/record_writer.h"

namespace opgauge {

// Logs what was left out. False, after an error message, if no case remains.
bool report_plan(const Plan& plan);

// `opgauge list`. As a table, it is one id a line.
ExitCode list_cases(const Plan& plan, Format format);

// `opgauge ops`
void list_ops();

}  // namespace opgauge
