#include "tensor/data_file.h"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <filesystem>

#include "base/errors.h"
#include "base/files.h"
#include "base/mapped_file.h"
#include "base/text.h"

namespace opgauge {
namespace {

constexpr std::string_view kFileCall = "file(";

std::string escape_path(std::string_view path, std::string_view kept) {
  // Names in other scripts stay readable, unless reading a config would change them.
  const bool keeps_letters = plain_punctuation(printable(path)) == path;
  std::string text;
  for (const char c : path) {
    const bool is_plain =
        is_ascii(c) ? std::isalnum(c) != 0 || kept.find(c) != std::string::npos : keeps_letters;
    text += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return text;
}

// This gives the length of the path at the start of the text, with any quotation marks.
size_t length_of_path(std::string_view text) {
  if (text.find_first_of("'\"") == 0) return text.find(')', text.find(text.front(), 1));
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    depth += int{text[i] == '('} - int{text[i] == ')'};
    if (depth < 0) return i;
  }
  return std::string_view::npos;
}

}  // namespace

std::string DataFile::path() const { return std::filesystem::path(base) / name; }

bool DataFile::is_a_folder() const {
  std::error_code ignored;
  return std::filesystem::is_directory(path(), ignored);
}

std::string escape_paths(std::string_view text) {
  if (text.find('(') == std::string_view::npos) return std::string(text);
  const std::string folded = lower(text);
  std::string result;
  size_t done = 0;
  for (size_t call = 0; (call = folded.find(kFileCall, done)) != std::string::npos;) {
    const size_t start = call + kFileCall.size();
    const size_t length = length_of_path(text.substr(start));
    if (length == std::string_view::npos) break;
    std::string_view path = trim(text.substr(start, length));
    if (path.find_first_of("'\"") == 0) path = path.substr(1, path.size() - 2);
    result.append(text.substr(done, start - done)).append(escape_path(path, "_.-/%"));
    done = start + length;
  }
  return result.append(text.substr(done));
}

DataFile parse_data_file(std::string_view text) {
  const CallSyntax call = parse_call(text);
  if (call.name != "file" || call.arguments.empty() || !call.rest.empty())
    throw ParseError(quote(text) + " must read file(PATH)");
  DataFile file;
  for (std::string_view rest = call.arguments; !rest.empty(); rest.remove_prefix(1)) {
    unsigned char byte = rest.front();
    const std::string_view digits = rest.substr(1, 2);
    unsigned char escaped = 0;
    if (byte == '%' &&
        std::from_chars(digits.begin(), digits.end(), escaped, 16).ptr - digits.begin() == 2 &&
        escaped != 0) {
      byte = escaped;
      rest.remove_prefix(2);
    }
    file.name += static_cast<char>(byte);
  }
  return file;
}

std::string format_data_file(const DataFile& file) {
  return fmt::format("file({})", escape_path(file.name, "_.-/"));
}

DataFile find_data_file(const std::string& name, const std::vector<std::string>& folders) {
  DataFile file{std::filesystem::path(name).lexically_normal()};
  // A link to a folder has another parent than its name shows.
  if (name.find("..") != std::string::npos) file.name = name;
  for (const std::string& folder : folders) {
    file.base = name.starts_with('/') ? "" : folder;
    if (is_present(file.path())) break;
  }
  if (!file.is_a_folder()) file.stamp = MappedFile(file.path()).stamp();
  return file;
}

}  // namespace opgauge
