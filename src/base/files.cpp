#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <cstring>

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

FileDescriptor lock_folder(const std::filesystem::path& path) {
  FileDescriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw UnusableError("another run is writing to " + printable(path.string()));
  }
  return folder;
}

void remove_file(const std::filesystem::path& path) {
  if (unlink(path.c_str()) == 0 || errno == ENOENT) return;
  const std::string cause = std::strerror(errno);
  throw UnusableError("cannot remove " + printable(path.string()) + ": " + cause);
}

}  // namespace opgauge
