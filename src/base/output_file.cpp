#include "base/output_file.h"

#include <fcntl.h>
#include <poll.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/errors.h"
#include "base/interrupt.h"
#include "base/text.h"

namespace opgauge {
namespace {

[[noreturn]] void fail_to_write(const std::string& name, int error) {
  throw UnusableError("cannot write " + printable(name) + ": " + std::strerror(error));
}

}  // namespace

OutputFile::OutputFile(FileDescriptor file, std::string name, std::string draft_name)
    : file_(std::move(file)),
      name_(std::move(name)),
      draft_name_(std::move(draft_name)),
      is_ours_(!draft_name_.empty()) {}

OutputFile::~OutputFile() {
  if (file_.is_open() && !draft_name_.empty()) unlink(draft_name_.c_str());
}

OutputFile OutputFile::draft(const std::filesystem::path& path) {
  // Plain ".part" would not do, since a user's download may have that name.
  const std::string draft_name = path.string() + ".opgauge-part";
  FileDescriptor file(open(draft_name.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file.is_open()) fail_to_write(path, errno);
  return {std::move(file), path, draft_name};
}

OutputFile OutputFile::standard_output() {
  return {FileDescriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)), "standard output", ""};
}

void OutputFile::write(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const ssize_t count = ::write(file_.get(), rest.data(), rest.size());
    const int error = count < 0 ? errno : 0;
    if (error == 0) {
      rest.remove_prefix(count);
    } else if (error == EINTR) {
      throw_if_interrupted();
    } else if (error == EAGAIN) {
      pollfd writable{file_.get(), POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (error == EPIPE) {
      throw Interrupted(SIGPIPE);
    } else {
      if (is_ours_ && ftruncate(file_.get(), written_) == 0) lseek(file_.get(), written_, SEEK_SET);
      fail_to_write(name_, error);
    }
  }
  written_ += std::ssize(text);
}

bool OutputFile::is_terminal() const { return isatty(file_.get()) != 0; }

void OutputFile::publish() {
  if (rename(draft_name_.c_str(), name_.c_str()) != 0) fail_to_write(name_, errno);
  draft_name_.clear();
}

}  // namespace opgauge
