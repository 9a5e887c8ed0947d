#pragma once

#include <string>
#include <string_view>

#include "base/errors.h"

// Bytes to text. Nothing is guessed, and bytes that cannot be decoded are an error only in a value
// that matters: a reader calls require_decoded() on those.
namespace opgauge {

class Encoding {
 public:
  Encoding() = default;  // UTF-8

  // Any name that iconv knows. Throws ParseError.
  explicit Encoding(std::string name);

  // As UTF-8. A byte-order mark overrides this encoding. Bytes that should be UTF-8 and are not
  // stay as they are, so that they can be written back; in another encoding they become U+FFFD.
  std::string decode(std::string bytes) const;

 private:
  std::string name_;
};

inline constexpr std::string_view kEncodingAdvice =
    "save the file as UTF-8, or name its encoding, as in --encoding gbk";

// Whether it is valid UTF-8 in which nothing was replaced.
bool is_decoded(std::string_view text);

// Throws InputError if it is not.
void require_decoded(std::string_view text, const Place& place);

// For matching a heading in spite of a space that could not be decoded.
std::string ascii_part(std::string text);

}  // namespace opgauge
