#include "check/checker.h"

#include <fmt/core.h>

#include <atomic>
#include <cstring>

#include "base/hash.h"
#include "base/text.h"
#include "check/judge.h"
#include "check/rig.h"

namespace opgauge {
namespace {

// The first is NaN in every floating type, and neither 0 nor 1 in the others. What depends on a
// byte that was never written comes out differently under the second.
constexpr std::byte kFirstFiller{0xFF};
constexpr std::byte kSecondFiller{0x5A};

// One pass over the output.
struct Inspection {
  uint64_t digest = 0;
  int64_t still_filler = 0;  // elements that look unwritten
  std::optional<std::string> stray_write;
};

class Checker {
 public:
  Checker(const Backend& backend, const Case& test, uint64_t seed, Tolerance tolerance)
      : backend_(backend),
        case_(test),
        seed_(seed),
        standard_{tolerance, backend.info().saturates},
        rig_(backend, test, seed) {}

  Outcome check() {
    run(kFirstFiller);
    const Inspection first = judge();
    check_guards(first, kFirstFiller);
    run(kSecondFiller);
    const Inspection second = inspect(kSecondFiller, nullptr);
    // A stray write of the first filler's own bytes shows only now.
    if (faults_.empty()) check_guards(second, kSecondFiller);

    const bool repeats = second.digest == first.digest;
    const int64_t unwritten = repeats ? 0 : std::min(first.still_filler, second.still_filler);
    if (unwritten > 0) {
      faults_.push_back(fmt::format("unwritten: {} of {} output elements were never written",
                                    unwritten, accuracy_.elements));
    } else if (!repeats) {
      faults_.emplace_back("unrepeatable: a second run gave other bits");
    }
    if (accuracy_.mismatches > unwritten) faults_.push_back(describe_mismatches());

    if (!faults_.empty()) return {Verdict::kFail, join(faults_, "; "), accuracy_};
    if (accuracy_.elements > 0 && accuracy_.unjudged == accuracy_.elements) {
      return {Verdict::kUnchecked, "the tolerance profile has no bound for any element", accuracy_};
    }
    return {Verdict::kPass, note_, accuracy_};
  }

 private:
  void run(std::byte filler) {
    rig_.fill(filler);
    rig_.launch();
    backend_.device().synchronize();
  }

  // Where honest libraries differ, any one reading will do, but it must fit the whole output.
  Inspection judge() {
    Inspection inspection;
    for (const Reading& reading : case_.op->readings(case_)) {
      const bool specified = reading.name.empty();
      if (!specified && (accuracy_.mismatches == 0 || backend_.info().contract == Product::kFull)) {
        break;
      }
      const std::unique_ptr<Judge> judge = make_judge(case_, seed_, *reading.golden, standard_);
      inspection = inspect(kFirstFiller, judge.get());
      if (Accuracy accuracy = judge->accuracy(); specified || accuracy.mismatches == 0) {
        accuracy_ = std::move(accuracy);
        note_ = reading.name;
      }
    }
    accuracy_.digest = inspection.digest;
    return inspection;
  }

  Inspection inspect(std::byte filler, Judge* judge) const {
    const Operand& output = case_.output();
    const size_t size = size_of(output.dtype);
    const size_t word_size = std::min(size, sizeof(uint64_t));
    uint64_t filler_word = 0;
    std::memset(&filler_word, static_cast<int>(filler), word_size);
    const Indexer indexer(output.view(), make_view(output.shape, {}));
    std::atomic<uint64_t> digest = 0;
    std::atomic<int64_t> still_filler = 0;
    const auto visit = [&](const DeviceTensor::Block& block) {
      if (judge != nullptr) judge->add(block);
      std::array<int64_t, kBlockElements> indexes;
      std::array<uint64_t, kBlockElements> words;
      indexer.fill(block.position, {indexes.data(), block.count});
      uint64_t sum = 0;
      for (size_t part = 0; part < size / word_size; ++part) {
        load_low_bytes(block.bytes + part * word_size, size, word_size,
                       {words.data(), block.count});
        // A sum, so that the order of the elements in memory does not matter.
        for (size_t i = 0; i < block.count; ++i)
          sum += mix(random_word(part, indexes[i]) ^ words[i]);
      }
      digest += sum;
      still_filler += std::count(words.begin(), words.begin() + block.count, filler_word);
    };
    std::optional<std::string> stray_write = rig_.tensor(output).read(filler, visit);
    return {digest, still_filler, std::move(stray_write)};
  }

  void check_guards(const Inspection& inspection, std::byte filler) {
    if (inspection.stray_write) {
      faults_.push_back(fmt::format("guard: {} was written {}", case_.output().argument->name,
                                    *inspection.stray_write));
    }
    for (const Operand* input : case_.inputs()) {
      if (input == &case_.output()) continue;
      if (const auto change = rig_.tensor(*input).find_change(filler)) {
        faults_.push_back(
            fmt::format("input changed: {} was written {}", input->argument->name, *change));
      }
    }
    if (const auto change = rig_.workspace().read(filler, [](const DeviceTensor::Block&) {})) {
      faults_.push_back("guard: the workspace was written " + *change);
    }
  }

  std::string describe_mismatches() const {
    const WorstElement& worst = *accuracy_.worst;
    return fmt::format("wrong values: {} of {}; at {}{}{} gave {} for {} (bound {:.3g})",
                       accuracy_.mismatches, accuracy_.elements, worst.index,
                       worst.inputs.empty() ? "" : " ", worst.inputs, worst.result, worst.expected,
                       worst.bound);
  }

  const Backend& backend_;
  const Case& case_;
  uint64_t seed_;
  Standard standard_;
  Rig rig_;
  Accuracy accuracy_;
  std::string note_;
  std::vector<std::string> faults_;
};

}  // namespace

Outcome check_case(const Backend& backend, const Case& test, uint64_t seed, Tolerance tolerance) {
  return Checker(backend, test, seed, tolerance).check();
}

}  // namespace opgauge
