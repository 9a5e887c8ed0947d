#pragma once

#include <span>

#include "analysis/backend_rows.h"

// Only this file decides which failed rows do not fail their run.
namespace opgauge {

// A case has one record for each backend, and `baselines` is empty or has the rows of a baseline
// for each. A known failure becomes an xfail. A failure gets an excuse if it is a base build's, or
// if each base of its backend fails the case alike.
void excuse_failures(std::span<Record> records, const Manifest& manifest,
                     std::span<const BackendRows> baselines);

// The row is counted under each known failure that concerns it.
void count_known_failures(const Record& record, Manifest& manifest);

}  // namespace opgauge
