#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace opgauge {

// This holds many short strings in a fraction of the memory that a vector of them takes. They must
// hold no zero byte, and under 4 GiB in all.
class PackedStrings {
 public:
  PackedStrings() = default;
  explicit PackedStrings(const std::vector<std::string>& strings) : size_(strings.size()) {
    size_t bytes = 0;
    for (const std::string& each : strings) bytes += each.size() + 1;
    text_.reserve(bytes);
    for (size_t i = 0; i < size_; ++i) {
      if (i % kGroup == 0) group_starts_.push_back(text_.size());
      text_.append(strings[i]).push_back('\0');
    }
  }

  size_t size() const { return size_; }

  // Past the last string, all are empty.
  std::string_view operator[](size_t i) const {
    if (i >= size_) return {};
    std::string_view found = text_.data() + group_starts_[i / kGroup];
    for (size_t skipped = 0; skipped < i % kGroup; ++skipped)
      found = found.data() + found.size() + 1;
    return found;
  }

  std::vector<std::string> unpacked() const {
    std::vector<std::string> strings(size_);
    for (size_t i = 0; i < size_; ++i) strings[i] = (*this)[i];
    return strings;
  }

 private:
  // Only the first string of each group has its place noted.
  static constexpr size_t kGroup = 8;

  std::string text_;
  std::vector<uint32_t> group_starts_;
  size_t size_ = 0;
};

}  // namespace opgauge
