#include "formats/npy_header.h"

#include <cstring>

#include "base/errors.h"
#include "base/numbers.h"
#include "base/text.h"
#include "formats/python_literal.h"

namespace opgauge {
namespace {

void read_npy_type(const Node& description, NpyHeader& header) {
  if (!description.is_text()) throw ParseError("it holds records, and not numbers");
  std::string_view text = description.text;
  header.is_big_endian = text.starts_with('>');
  if (text.find_first_of("<>|=") == 0) text.remove_prefix(1);
  if (text.starts_with('O')) throw ParseError("it holds pickled objects, which are never loaded");
  if (text.find_first_of("biufcV") != 0)
    throw ParseError("its type " + quote(description.text) + " is not a number");
  header.type = text.front();
  header.element_size = parse_integer(text.substr(1), 1);
}

}  // namespace

NpyHeader parse_npy_header(std::string_view file) {
  constexpr size_t kLengthAt = kNpyMagic.size() + 2;
  if (!file.starts_with(kNpyMagic)) throw ParseError("it is not a NumPy array file");
  if (file.size() < kLengthAt + 4) throw ParseError("it ends inside its header");
  const int version = static_cast<unsigned char>(file[kNpyMagic.size()]);
  if (version < 1 || version > 3)
    throw ParseError("it has the unknown version " + std::to_string(version));
  uint32_t length = 0;
  const size_t length_size = version == 1 ? 2 : 4;
  std::memcpy(&length, &file[kLengthAt], length_size);
  NpyHeader header{.header_size = kLengthAt + length_size + length};
  if (file.size() < header.header_size) throw ParseError("it ends inside its header");

  const Node fields = parse_python_literal(file.substr(kLengthAt + length_size, length));
  if (!fields.is_map() || !fields["shape"].is_list()) throw ParseError("its header is damaged");
  read_npy_type(fields["descr"], header);
  header.is_column_major = parse_integer(fields["fortran_order"].as_text(), 0, 1) == 1;
  // Python 2 wrote an L after each size.
  for (const Node& size : fields["shape"].items)
    header.shape.push_back(parse_integer(replace_all(size.as_text(), "L", ""), 0));
  return header;
}

}  // namespace opgauge
