#pragma once

#include <string>
#include <string_view>

#include "base/errors.h"

// An Encoding turns bytes into text, and guesses nothing. Bytes that cannot be decoded are an error
// only in a value that matters, on which a reader calls require_decoded().
namespace opgauge {

class Encoding {
 public:
  Encoding() = default;  // The default is UTF-8.

  // This takes any name that iconv knows. It throws ParseError.
  explicit Encoding(std::string name);

  // The result is UTF-8. A byte-order mark overrides this encoding. Invalid bytes in UTF-8 stay as
  // they are, so that they can be written back. In another encoding they become U+FFFD.
  std::string decode(std::string bytes) const;

 private:
  std::string name_;
};

inline constexpr std::string_view kEncodingAdvice =
    "save the file as UTF-8, or name its encoding, as in --encoding gbk";

// Text is decoded if it is valid UTF-8 in which nothing was replaced.
bool is_decoded(std::string_view text);

void require_decoded(std::string_view text, const Place& place);

// This lets a heading match in spite of a space that could not be decoded.
std::string ascii_part(std::string text);

// The path "-" is standard input. The text has LF line ends and no byte-order mark.
std::string read_text_file(const std::string& path, size_t max_bytes,
                           const Encoding& encoding = {});

std::string read_bytes(const std::string& path, size_t max_bytes);

// Messages use this name for the file.
std::string source_name(const std::string& path);

}  // namespace opgauge
