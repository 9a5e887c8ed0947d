#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

namespace opgauge {

// An empty OptionalError means that nothing is wrong.
using OptionalError = std::optional<std::string>;

// A Place says where a piece of input came from: a line of a file, or a flag with line 0. A column
// of 0 is not known.
struct Place {
  Place(std::string name = "", int line_number = 0, int column_number = 0)
      : source(std::make_shared<const std::string>(std::move(name))),
        line(line_number),
        column(column_number) {}

  std::string text() const {
    const auto part = [](int number) { return number > 0 ? ":" + std::to_string(number) : ""; };
    return *source + part(line) + part(column);
  }

  // A path in a file is relative to this folder.
  std::string folder() const { return source->substr(0, source->rfind('/') + 1); }

  // Copies share the name, since a large config has millions of places.
  std::shared_ptr<const std::string> source;
  int line;
  int column;
};

// Some text does not parse. The caller that knows the place turns this into an InputError.
class ParseError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The command line or a config is bad.
class InputError : public std::runtime_error {
 public:
  InputError(const Place& place, const std::string& cause)
      : std::runtime_error(place.text() + ": " + cause) {}
};

// A backend or an output cannot be used.
class UnusableError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// This runs `parse`, and gives any ParseError its place.
template <class Parse>
auto parse_at(const Place& place, Parse parse) {
  try {
    return parse();
  } catch (const ParseError& error) {
    throw InputError(place, error.what());
  }
}

}  // namespace opgauge
