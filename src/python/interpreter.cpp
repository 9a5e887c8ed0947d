#include "python/interpreter.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>

#include <csignal>

#include "base/assets.h"
#include "base/errors.h"
#include "base/interrupt.h"
#include "base/mapped_file.h"
#include "base/output_file.h"
#include "base/stopwatch.h"
#include "base/text.h"

namespace opgauge {
namespace {

// Importing a framework can take long on a shared file system.
constexpr double kSecondsToImport = 120;

ChildCommand install_scripts(const std::string& program, const std::filesystem::path& folder) {
  for (const auto& [name, text] : assets()) {
    if (!name.ends_with(".py")) continue;
    OutputFile script = OutputFile::draft(folder / name);
    script.write(text);
    script.publish();
  }
  // Threads that wait by spinning would take cores from a kernel that is being timed.
  return {
      program,
      {program, "-B", "-u", folder / "opgauge_server.py"},
      {{"OMP_WAIT_POLICY", "passive"}, {"KMP_BLOCKTIME", "0"}, {"OPENBLAS_THREAD_TIMEOUT", "4"}}};
}

}  // namespace

Interpreter::Interpreter(const std::string& program, std::filesystem::path folder)
    : folder_(std::move(folder)),
      process_(install_scripts(program, folder_)),
      socket_(process_.take_socket()) {
  try {
    read_reply(kSecondsToImport);
  } catch (const PythonError& error) {
    throw UnusableError(fmt::format(
        "a golden model needs Python 3.8 with NumPy, but {} cannot be used ({}); name another "
        "with --python",
        quote(program), error.what()));
  }
}

Json Interpreter::ask(const Json& request, double seconds) {
  const std::string line = request.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
  // A process that has gone shows when the reply is read.
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t count = send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) break;
    if (count > 0) rest.remove_prefix(count);
  }
  return read_reply(seconds);
}

// Before its reply, the process says what it starts, so each step has a limit of its own.
Json Interpreter::read_reply(double seconds) {
  for (double limit = seconds;;) {
    const std::string line = read_line(limit);
    if (line == "call" || line == "work") {
      limit = line == "call" ? seconds : std::max(seconds, kSecondsToImport);
      continue;
    }
    const Json reply = Json::parse(line, nullptr, false);
    if (!reply.is_object()) give_up(PythonError::Kind::kLost, "its answer was damaged");
    if (!reply.contains("error")) return reply;
    throw PythonError(PythonError::Kind::kException, reply.value("error", ""),
                      reply.value("traceback", ""));
  }
}

std::string Interpreter::read_line(double seconds) {
  constexpr int kPollMilliseconds = 100;
  constexpr double kSecondsToEnd = 2;
  const Stopwatch watch;
  while (received_.find('\n') == std::string::npos) {
    throw_if_interrupted();
    pollfd readable{socket_.get(), POLLIN, 0};
    std::array<char, 4096> bytes{};
    const bool is_readable = poll(&readable, 1, kPollMilliseconds) > 0;
    const ssize_t count = is_readable ? read(socket_.get(), bytes.data(), bytes.size()) : 0;
    if (count > 0) {
      received_.append(bytes.data(), count);
    } else if (is_readable || process_.has_ended()) {
      give_up(PythonError::Kind::kLost, process_.ends_within(kSecondsToEnd)
                                            ? "Python " + process_.ending()
                                            : "Python closed its channel");
    } else if (watch.seconds() > seconds) {
      // The process answers this signal with its traceback, and ends.
      process_.send_signal(SIGABRT);
      process_.ends_within(kSecondsToEnd);
      give_up(PythonError::Kind::kHang, fmt::format("no answer in {:g} s", seconds));
    }
  }
  std::string line = received_.substr(0, received_.find('\n'));
  received_.erase(0, line.size() + 1);
  return line;
}

void Interpreter::give_up(PythonError::Kind kind, const std::string& what) const {
  const std::filesystem::path path = folder_ / "fault.txt";
  std::string traceback;
  for (const std::string& line :
       split(is_present(path) ? std::string(MappedFile(path).bytes()) : "", "\n")) {
    if (line.starts_with("File ") && line.find(folder_) == std::string::npos)
      traceback.insert(0, "  " + line + "\n");
  }
  throw PythonError(kind, what, traceback);
}

}  // namespace opgauge
