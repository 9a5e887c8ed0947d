#pragma once

#include <filesystem>

#include "model/row.h"

namespace opgauge {

// This writes kDumpConfig into the row's dump. It throws UnusableError.
void write_dump_config(const Row& row);

}  // namespace opgauge
