#include "base/files.h"

#include "base/errors.h"
#include "base/text.h"

namespace opgauge {

bool make_folder(const std::filesystem::path& path) {
  std::error_code error;
  const bool made = std::filesystem::create_directories(path, error);
  if (error) {
    throw UnusableError("cannot create " + printable(path.string()) + ": " + error.message());
  }
  return made;
}

}  // namespace opgauge
