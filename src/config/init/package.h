#pragma once

#include <string>
#include <vector>

// These find the files of a custom package, as its build leaves them.
namespace opgauge {

// The headers are in the order of their paths. This throws InputError.
std::vector<std::string> headers_in_package(const std::string& folder);

// This gives the op-info files of the package that the header is in, with the preferred SoC first.
std::vector<std::string> op_info_files_for(const std::string& header);

}  // namespace opgauge
