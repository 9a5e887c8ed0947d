#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

namespace opgauge {

// A Mismatch counts the words that differ from a pattern, and describes the first of them.
struct Mismatch {
  int64_t words = 0;
  uint64_t first_word = 0;
  uint64_t written = 0;
  uint64_t read = 0;

  // This is the offset of the first wrong byte.
  uint64_t offset() const;
  // The text reads "offset 0x4000000 (64 MiB): wrote 0x1f, read 0x1b", for that byte.
  std::string text() const;
};

// A Pattern gives each 64-bit word of a memory a value that looks random. It is a small table with
// another mask for each block, so it is made and compared as fast as the host can copy.
class Pattern {
 public:
  explicit Pattern(uint64_t key);

  Pattern inverse() const;

  // `first` is the index of the first word in the whole memory.
  void fill(std::span<uint64_t> words, uint64_t first = 0) const;
  Mismatch compare(std::span<const uint64_t> words, uint64_t first = 0) const;

  // Each `first`, and each count of words, is a multiple of this.
  static constexpr size_t kBlockWords = 2048;

 private:
  uint64_t key_;
  std::array<uint64_t, kBlockWords> table_{};
};

}  // namespace opgauge
