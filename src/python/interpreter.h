#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

#include "base/child_process.h"
#include "formats/json.h"

namespace opgauge {

// A user's function has raised an exception, hung, crashed, or returned something unfit.
struct PythonError : std::runtime_error {
  enum class Kind { kException, kLost, kHang };
  PythonError(Kind its_kind, const std::string& what, std::string its_traceback)
      : std::runtime_error(what), kind(its_kind), traceback(std::move(its_traceback)) {}

  Kind kind;
  std::string traceback;
};

// An Interpreter is a Python process that runs python/scripts, which answer one request at a time.
class Interpreter {
 public:
  // The scripts are written into the folder. This throws UnusableError.
  Interpreter(const std::string& program, std::filesystem::path folder);

  // Each call of a user's function may take `seconds`. This throws PythonError, after which the
  // process is of no more use unless the kind is kException.
  Json ask(const Json& request, double seconds);

 private:
  Json read_reply(double seconds);
  std::string read_line(double seconds);
  [[noreturn]] void give_up(PythonError::Kind kind, const std::string& what) const;

  std::filesystem::path folder_;
  ChildProcess process_;
  FileDescriptor socket_;
  std::string received_;
};

}  // namespace opgauge
