#pragma once

#include <string>

namespace opgauge {

// The text of a file, or of standard input for "-", as UTF-8 with LF line ends and no byte-order
// mark. UTF-16, GBK and Windows-1252 are converted.
std::string read_text_file(const std::string& path, size_t max_bytes);

// The same file, as it is.
std::string read_bytes(const std::string& path, size_t max_bytes);

// How messages name the file.
std::string source_name(const std::string& path);

}  // namespace opgauge
