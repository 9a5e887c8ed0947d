#pragma once

#include <array>
#include <memory>

#include "hardware/repeated_call.h"

namespace opgauge {

// A ResultComparer finds any bit in which a result differs from one of two references.
class ResultComparer {
 public:
  struct Buffers {
    std::span<std::byte> result;
    std::array<std::byte*, 2> references;
  };

  // The places count words of 4 bytes. A place that was wrong several times may count once.
  struct WrongWords {
    int64_t count = 0;
    size_t first = 0;
  };

  virtual ~ResultComparer() = default;

  // The result is compared as the stream's work so far leaves it.
  virtual void compare(size_t reference) = 0;

  // This gives what was found since the last call. It may spoil the result.
  virtual WrongWords collect() = 0;

  virtual bool is_on_the_card() const = 0;
};

// `operators` is LoadSetup::Kernel::comparison, and must outlive the comparer.
std::unique_ptr<ResultComparer> make_comparer(const Backend& backend,
                                              const std::vector<SentCase>& operators,
                                              const ResultComparer::Buffers& buffers);

}  // namespace opgauge
