#pragma once

#include <stdexcept>
#include <string>

namespace opgauge {

enum class ExitCode { kPassed = 0, kFailed = 1, kBadInput = 2, kUnusable = 3 };

// Where a piece of user input came from: a line of a file, or a flag (line 0).
struct Place {
  std::string source;
  int line = 0;

  std::string text() const { return line > 0 ? source + ":" + std::to_string(line) : source; }
};

// Text that does not parse. The caller that knows the place turns it into an InputError.
class ParseError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A bad command line or config.
class InputError : public std::runtime_error {
 public:
  InputError(const Place& place, const std::string& cause)
      : std::runtime_error(place.text() + ": " + cause) {}
};

// A backend or an output that cannot be used.
class UnusableError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Runs `parse`, and gives any ParseError its place.
template <class Parse>
auto parse_at(const Place& place, Parse parse) {
  try {
    return parse();
  } catch (const ParseError& error) {
    throw InputError(place, error.what());
  }
}

}  // namespace opgauge
