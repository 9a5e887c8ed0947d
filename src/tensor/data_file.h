#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

// A DataFile is a file of elements, or a folder of such files, that a config names.
struct DataFile {
  // This is the path as it was written. A case id has it, and so is the same in every checkout.
  std::string name;
  // A relative name was found in this folder.
  std::string base{};
  // This is MappedFile::stamp() when the file was found, or 0 if it is not known.
  uint64_t stamp = 0;

  std::string path() const;
  bool is_a_folder() const;
};

// This writes each file(PATH) in the text as a case id does, so that no later step takes a part of
// the path for a comma, a bracket or a quotation mark.
std::string escape_paths(std::string_view text);

// The text reads file(PATH), with %XX for any byte. The file is not looked for.
DataFile parse_data_file(std::string_view text);
std::string format_data_file(const DataFile& file);

// This takes the first of the folders that has the file. It throws ParseError.
DataFile find_data_file(const std::string& name, const std::vector<std::string>& folders);

}  // namespace opgauge
