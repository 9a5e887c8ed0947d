#include "base/temporary_folder.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/errors.h"

namespace opgauge {

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  std::string name =
      std::filesystem::absolute(std::filesystem::temp_directory_path(error) / "opgauge-XXXXXX");
  if (error || mkdtemp(name.data()) == nullptr) {
    throw UnusableError("cannot create a folder under TMPDIR: " +
                        (error ? error.message() : std::strerror(errno)));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace opgauge
