#include "hardware/memory_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/parallel.h"

namespace opgauge {
namespace {

// Ascend's allocator works in pages of this size.
constexpr size_t kWindowBytes = 2 << 20;

size_t in_whole_windows(size_t bytes) { return bytes / kWindowBytes * kWindowBytes; }

}  // namespace

MemoryCheck::MemoryCheck(const Device& device, const MemoryTask& task) : device_(device) {
  while (slots_.size() < Pipeline::slot_count()) slots_.emplace_back(device, kWindowBytes);
  report_.free_bytes = device.memory().value().free;
  const auto share = static_cast<uint64_t>(task.share_of_free * double(report_.free_bytes));
  report_.wanted_bytes = in_whole_windows(std::min(share, task.most_bytes));
  allocate(report_.wanted_bytes);

  const Pattern first(1);
  const Pattern second(2);
  sweeps_ = {{std::nullopt, first, false},
             {first, first.inverse(), false},
             {first.inverse(), second, true},
             {second, second.inverse(), true},
             {second.inverse(), std::nullopt, false}};
}

// After a refusal the blocks get smaller, since free memory need not be in one piece.
void MemoryCheck::allocate(size_t wanted) {
  constexpr size_t kLargestBlock = 1 << 30;
  uint64_t& held = report_.tested_bytes;
  for (size_t size = std::min(kLargestBlock, wanted); size > 0;
       size = std::min(size, wanted - held)) {
    try {
      std::byte* const block = blocks_.emplace_back(device_, size).data();
      for (size_t at = 0; at < size; at += kWindowBytes)
        windows_.push_back({{block + at, kWindowBytes}, (held + at) / 8});
      held += size;
    } catch (const std::runtime_error& error) {
      size = in_whole_windows(size / 2);
      if (size == 0) report_.refusal = error.what();
    }
  }
}

const MemoryReport& MemoryCheck::step() {
  constexpr size_t kWindowsInAStep = 512;
  if (windows_.empty()) {
    report_.share_done = 1;
    return report_;
  }
  const Sweep& sweep = sweeps_.at(done_ / windows_.size());
  const size_t start = done_ % windows_.size();
  const auto window_at = [&](size_t item) -> const Window& {
    return windows_[sweep.descends ? windows_.size() - 1 - start - item : start + item];
  };
  std::vector<Mismatch> found(slots_.size());
  const auto read = [&](size_t item, size_t slot) {
    if (sweep.read) device_.download(slots_[slot].bytes(), window_at(item).memory.data());
  };
  const auto work = [&](size_t item, size_t slot) {
    const uint64_t first = window_at(item).first_word;
    found[slot] = sweep.read ? sweep.read->compare(slots_[slot].words(), first) : Mismatch{};
    if (sweep.written) sweep.written->fill(slots_[slot].words(), first);
  };
  const auto write = [&](size_t item, size_t slot) {
    if (found[slot].words > 0) note_fault(found[slot], window_at(item));
    if (sweep.written) device_.upload(window_at(item).memory.data(), slots_[slot].bytes());
  };
  const size_t count = std::min(kWindowsInAStep, windows_.size() - start);
  Pipeline{read, work, write}.run(count);
  done_ += count;
  report_.share_done = double(done_) / double(windows_.size() * sweeps_.size());
  return report_;
}

// A second reading tells a bad cell from a bad copy.
void MemoryCheck::note_fault(const Mismatch& mismatch, const Window& window) {
  if (std::exchange(report_.wrong_words, report_.wrong_words + mismatch.words) > 0) return;
  const std::byte* const word =
      window.memory.data() + 8 * (mismatch.first_word - window.first_word);
  uint64_t again = 0;
  device_.download(std::as_writable_bytes(std::span(&again, 1)), word);
  report_.first_fault = fmt::format("{}, at device address {}; a second reading was {}",
                                    mismatch.text(), fmt::ptr(word + mismatch.offset() % 8),
                                    again == mismatch.written ? "right" : "wrong too");
}

}  // namespace opgauge
