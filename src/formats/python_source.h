#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "formats/node.h"

// These read a Python file as text, and never run it. They throw ParseError.
namespace opgauge {

// The hash also covers the files beside it that it imports.
uint64_t hash_python_file(const std::string& path);

class PythonSource {
 public:
  explicit PythonSource(const std::string& path);

  // This gives the literal that the module assigns to the name, or null.
  Node literal_called(const std::string& name) const;

  struct Class {
    bool has_a_base;
    std::string body;

    bool defines(const std::string& member) const;
  };
  // These are the classes of the module, by their names.
  std::map<std::string, Class> classes() const;

 private:
  // The lines have no comments, and no text in triple quotation marks.
  std::vector<std::string> lines_;
};

}  // namespace opgauge
