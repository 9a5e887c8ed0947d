#include "base/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <cerrno>
#include <cstring>

#include "base/errors.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"

namespace opgauge {

MappedFile::MappedFile(const std::string& path) {
  const auto fail = [&](const char* cause) {
    throw ParseError("cannot read " + printable(path) + ": " + cause);
  };
  // Without O_NONBLOCK, a pipe would wait here for a writer.
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file.is_open() || fstat(file.get(), &status) != 0) fail(std::strerror(errno));
  if (!S_ISREG(status.st_mode)) fail("it is not a regular file");
  stamp_ = random_word(random_word(status.st_size, status.st_mtim.tv_sec), status.st_mtim.tv_nsec);
  const auto size = static_cast<size_t>(status.st_size);
  if (size == 0) return;
  void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (memory == MAP_FAILED) fail(std::strerror(errno));
  memory_ = {static_cast<const char*>(memory), Unmap{size}};
}

uint64_t MappedFile::hash() const { return XXH3_64bits(bytes().data(), bytes().size()); }

void MappedFile::Unmap::operator()(const char* memory) const {
  munmap(const_cast<char*>(memory), size);
}

}  // namespace opgauge
