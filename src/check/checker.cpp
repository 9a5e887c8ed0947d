#include "check/checker.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "check/dump.h"
#include "check/inspection.h"
#include "check/rig.h"

namespace opgauge {
namespace {

// The first is NaN in every floating type, and neither 0 nor 1 in the others. What depends on a
// byte that was never written comes out differently under the second.
constexpr std::byte kFirstFiller{0xFF};
constexpr std::byte kSecondFiller{0x5A};

class Checker {
 public:
  Checker(const Backend& backend, const Case& test, const CheckOptions& options)
      : backend_(backend),
        case_(test),
        options_(options),
        grader_(backend.info(), test, options.seed, options.tolerances),
        rig_(backend, test, options.seed),
        output_(rig_.tensors()[test.output()]) {}

  Outcome check() {
    rig_.tensors().fill(kFirstFiller);
    run(kFirstFiller);
    const Inspection first = inspect(output_, case_.output(), kFirstFiller, &grader_);
    Outcome outcome = grader_.conclude(output_);
    outcome.accuracy->digest = first.digest;
    const bool is_wrong = outcome.verdict == Verdict::kFail;
    check_guards(first);
    if (options_.dump_a_pass || is_wrong || !faults_.empty()) dump(outcome);

    faults_.empty() ? rig_.tensors().refill(kSecondFiller) : rig_.tensors().fill(kSecondFiller);
    run(kSecondFiller);
    const Inspection second = inspect(output_, case_.output(), kSecondFiller);
    // A stray write of the first filler's own bytes shows only now.
    if (faults_.empty()) check_guards(second);
    const int64_t unwritten = compare_runs(first, second);
    if (faults_.empty()) check_single_use(first);
    if (!faults_.empty()) {
      std::ranges::fill(outcome.other_verdicts, Verdict::kFail);
      dump(outcome);
    }
    if (is_wrong && (unwritten == 0 || outcome.accuracy->mismatches > unwritten)) {
      faults_.push_back(outcome.reason);
    }
    if (!faults_.empty()) {
      outcome.verdict = Verdict::kFail;
      outcome.reason = join(faults_, "; ");
    }
    return outcome;
  }

 private:
  void run(std::byte workspace_filler) {
    rig_.workspace().fill(workspace_filler);
    rig_.launch();
    backend_.device().synchronize();
  }

  void check_guards(const Inspection& inspection) {
    if (inspection.stray_write) {
      faults_.push_back(fmt::format("guard: {} was written {}", case_.output().argument->name,
                                    *inspection.stray_write));
    }
    for (const Operand* input : case_.inputs()) {
      if (input == &case_.output()) continue;
      if (const auto change = rig_.tensors()[*input].find_change()) {
        faults_.push_back(
            fmt::format("input changed: {} was written {}", input->argument->name, *change));
      }
    }
    if (const auto change = rig_.workspace().read([](const DeviceTensor::Block&) {})) {
      faults_.push_back("guard: the workspace was written " + *change);
    }
  }

  // Gives the number of elements that neither run wrote.
  int64_t compare_runs(const Inspection& first, const Inspection& second) {
    if (first.digest == second.digest) return 0;
    const int64_t unwritten = std::min(first.still_filler, second.still_filler);
    faults_.push_back(unwritten == 0
                          ? "unrepeatable: a second run gave other bits"
                          : fmt::format("unwritten: {} of {} output elements were never written",
                                        unwritten, element_count(case_.output().shape)));
    return unwritten;
  }

  // Most callers use an executor once, which may be another path. Small cases are enough to try it.
  void check_single_use(const Inspection& first) {
    constexpr int64_t kMostElements = 4096;
    if (element_count(case_.output().shape) > kMostElements || !rig_.stop_repeating()) return;
    rig_.tensors().refill(kFirstFiller);
    run(kFirstFiller);
    const Inspection third = inspect(output_, case_.output(), kFirstFiller);
    check_guards(third);
    if (third.digest != first.digest)
      faults_.emplace_back("unrepeatable: an executor that runs once gave other bits");
  }

  // Only the first call counts, so the dump is of the run that first went wrong.
  void dump(Outcome& outcome) const {
    if (options_.dump_folder.empty() || !outcome.dump_folder.empty()) return;
    dump_case(options_.dump_folder, case_, options_.seed, grader_.golden(), output_);
    outcome.dump_folder = options_.dump_folder;
  }

  const Backend& backend_;
  const Case& case_;
  const CheckOptions& options_;
  Grader grader_;
  Rig rig_;
  const DeviceTensor& output_;
  std::vector<std::string> faults_;
};

}  // namespace

Outcome check_case(const Backend& backend, const Case& test, const CheckOptions& options) {
  return Checker(backend, test, options).check();
}

}  // namespace opgauge
