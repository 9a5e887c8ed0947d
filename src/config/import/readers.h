#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/case_builder.h"
#include "config/import/importer.h"
#include "config/import/ttk_row.h"
#include "formats/csv.h"
#include "ops/case.h"

// These read the case files of the vendor's tools: TTK's CSV in its two modes, and ATK's JSON.
namespace opgauge {

// Only a TTK file has such a header.
std::optional<CsvHeader> find_ttk_header(const std::string& text);

void read_ttk(const std::string& text, const CsvHeader& header, const std::string& source,
              Importer& importer);

// These throw ParseError if the row cannot be run.
Case read_kernel_row(const TtkRow& row, Importer& importer);
Case read_aclnn_row(const TtkRow& row, Importer& importer);

// This gives a choice for each argument, and throws ParseError.
std::vector<Choice> read_atk_inputs(const Op& op, const Node& list, Importer& importer);

bool is_atk(const std::string& text, const std::string& source);

void read_atk(const std::string& text, const std::string& source, Importer& importer);

}  // namespace opgauge
