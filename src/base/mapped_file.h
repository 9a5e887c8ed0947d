#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace opgauge {

// A MappedFile shows the bytes of a regular file, without copying them.
class MappedFile {
 public:
  // This throws ParseError.
  explicit MappedFile(const std::string& path);

  std::string_view bytes() const { return {memory_.get(), memory_.get_deleter().size}; }
  // The stamp changes when the file is written.
  uint64_t stamp() const { return stamp_; }
  uint64_t hash() const;

 private:
  struct Unmap {
    size_t size;
    void operator()(const char* memory) const;
  };
  std::unique_ptr<const char, Unmap> memory_{nullptr, Unmap{0}};
  uint64_t stamp_ = 0;
};

}  // namespace opgauge
