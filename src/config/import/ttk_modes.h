#pragma once

#include "config/import/importer.h"
#include "config/import/ttk_row.h"
#include "ops/case.h"

namespace opgauge {

// These throw ParseError if the row cannot be run.
Case read_kernel_row(const TtkRow& row, Importer& importer);
Case read_aclnn_row(const TtkRow& row, Importer& importer);

}  // namespace opgauge
