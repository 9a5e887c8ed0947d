#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "base/errors.h"
#include "base/temporary_folder.h"
#include "model/row.h"
#include "python/interpreter.h"

namespace opgauge {

// This is what the Python functions of one case came to. Their files last as long as it does.
struct PythonOutcome {
  TemporaryFolder folder;
  PythonResults results{};
  // This says why the values cannot be judged, and starts with kGoldenFault.
  OptionalError fault{};
  // An input function has failed, so the case cannot run.
  bool lacks_inputs = false;
  // If this is not empty, it says why a pass under the function's own bound would prove little.
  std::string doubt{};
};

// A PythonRunner runs users' functions in one process, which starts when it is first needed, and
// again only after a hang or a crash.
class PythonRunner {
 public:
  explicit PythonRunner(std::optional<std::string> program) : program_(std::move(program)) {}

  // The user has named this interpreter.
  const std::optional<std::string>& program() const { return program_; }

  // The result is null if the row needs no Python. Each call of a function may take `seconds`. This
  // throws UnusableError if Python cannot be started.
  std::shared_ptr<const PythonOutcome> run(const Row& row, double seconds);

 private:
  struct Job;

  void make_inputs(const PythonFunction& function, Job& job);
  void make_outputs(const PythonFunction& function, Job& job);
  Json ask(const char* task, const PythonFunction& function, const Job& job);
  std::string report(const PythonFunction& function, const PythonError& error);

  std::optional<std::string> program_;
  std::optional<TemporaryFolder> scripts_;
  std::optional<Interpreter> interpreter_;
  std::map<std::string, int> hangs_in_a_row_;
  std::set<std::string> logged_;
  // Each backend of a run asks for the same case in turn.
  std::string latest_key_;
  std::shared_ptr<const PythonOutcome> latest_;
};

}  // namespace opgauge
