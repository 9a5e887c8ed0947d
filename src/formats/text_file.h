#pragma once

#include <string>

#include "formats/encoding.h"

namespace opgauge {

// The text of a file, or of standard input for "-", with LF line ends and no byte-order mark.
std::string read_text_file(const std::string& path, size_t max_bytes,
                           const Encoding& encoding = {});

// The same file, as it is.
std::string read_bytes(const std::string& path, size_t max_bytes);

// How messages name the file.
std::string source_name(const std::string& path);

}  // namespace opgauge
