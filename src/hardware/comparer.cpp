#include "hardware/comparer.h"

#include <algorithm>
#include <cstring>
#include <deque>

#include "base/hash.h"
#include "hardware/host_buffer.h"

namespace opgauge {
namespace {

// Each word has a mark, which stays 1 for as long as that word has been right: NeTensor flags the
// words that differ, and `mark > flag` clears their marks. The host reads only the marks.
class CardComparer final : public ResultComparer {
 public:
  CardComparer(const Backend& backend, const std::vector<SentCase>& operators,
               const Buffers& buffers)
      : device_(backend.device()),
        buffers_(buffers),
        words_(buffers.result.size() / 4),
        differs_(case_of(operators.at(0))),
        exceeds_(case_of(operators.at(1))),
        flags_(device_, words_),
        marks_(device_, words_),
        host_marks_(device_, words_),
        clear_marks_(backend, exceeds_, {marks_.data(), flags_.data()}) {
    for (std::byte* reference : buffers.references) {
      set_flags_.emplace_back(backend, differs_,
                              std::vector<void*>{buffers.result.data(), reference, flags_.data()});
    }
    reset_marks();
  }

  void compare(size_t reference) override {
    set_flags_[reference].launch();
    clear_marks_.launch();
  }

  WrongWords collect() override {
    const std::span<std::byte> marks = host_marks_.bytes();
    device_.download(marks, marks_.data());
    // If every mark equals the next, and the first is set, then all are.
    if (marks[0] == kSet && std::memcmp(marks.data(), &marks[1], words_ - 1) == 0) {
      require_a_planted_bit_to_show();
      return {};
    }
    const auto is_cleared = [](std::byte mark) { return mark != kSet; };
    const WrongWords found{std::ranges::count_if(marks, is_cleared),
                           size_t(std::ranges::find_if(marks, is_cleared) - marks.begin())};
    reset_marks();
    return found;
  }

  bool is_on_the_card() const override { return true; }

 private:
  static constexpr std::byte kSet{1};

  void reset_marks() {
    std::ranges::fill(host_marks_.bytes(), kSet);
    device_.upload(marks_.data(), host_marks_.bytes());
  }

  // A card whose comparison has stopped working would pass everything.
  void require_a_planted_bit_to_show() {
    const size_t bit = random_word(0, plantings_++) % (32 * words_);
    std::byte* const result = buffers_.result.data();
    std::byte value{};
    device_.enqueue_copy(result, buffers_.references[0], buffers_.result.size());
    device_.download({&value, 1}, result + bit / 8);
    value ^= std::byte{1} << bit % 8;
    device_.upload(result + bit / 8, {&value, 1});
    compare(0);
    device_.download({&value, 1}, marks_.data() + bit / 32);
    if (value == kSet) throw DeviceError("the card's comparison missed a bit that was changed");
    device_.upload(marks_.data() + bit / 32, {&kSet, 1});
  }

  const Device& device_;
  Buffers buffers_;
  size_t words_;
  Case differs_;
  Case exceeds_;
  DeviceBuffer flags_;
  DeviceBuffer marks_;
  HostBuffer host_marks_;
  RepeatedCall clear_marks_;
  std::deque<RepeatedCall> set_flags_;
  uint64_t plantings_ = 0;
};

class HostComparer final : public ResultComparer {
 public:
  HostComparer(const Device& device, const Buffers& buffers)
      : device_(device), result_(buffers.result.data()), copy_(device, buffers.result.size()) {
    for (size_t i = 0; i < references_.size(); ++i) {
      references_[i].resize(buffers.result.size());
      device.download(references_[i], buffers.references[i]);
    }
  }

  void compare(size_t reference) override {
    const std::span<std::byte> copy = copy_.bytes();
    const std::vector<std::byte>& right = references_[reference];
    device_.download(copy, result_);
    if (std::memcmp(copy.data(), right.data(), copy.size()) == 0) return;
    for (size_t at = 0; at < copy.size(); at += 4) {
      if (std::memcmp(&copy[at], &right[at], 4) != 0 && found_.count++ == 0) found_.first = at / 4;
    }
  }

  WrongWords collect() override { return std::exchange(found_, {}); }

  bool is_on_the_card() const override { return false; }

 private:
  const Device& device_;
  const std::byte* result_;
  HostBuffer copy_;
  std::array<std::vector<std::byte>, 2> references_;
  WrongWords found_;
};

}  // namespace

std::unique_ptr<ResultComparer> make_comparer(const Backend& backend,
                                              const std::vector<SentCase>& operators,
                                              const ResultComparer::Buffers& buffers) {
  if (operators.empty()) return std::make_unique<HostComparer>(backend.device(), buffers);
  return std::make_unique<CardComparer>(backend, operators, buffers);
}

}  // namespace opgauge
