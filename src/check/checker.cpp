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
        readings_(test.op->readings(test)),
        rig_(backend, test, options.seed),
        output_(rig_.tensors()[test.output()]) {}

  Outcome check() {
    rig_.tensors().fill(kFirstFiller);
    run(kFirstFiller);
    std::vector<std::unique_ptr<Judge>> judges;
    judges.reserve(options_.tolerances.size());
    for (const Tolerance& tolerance : options_.tolerances) {
      judges.push_back(make_judge(case_, options_.seed, *readings_.front().golden, {tolerance}));
    }
    const Inspection first = inspect(output_, case_.output(), kFirstFiller, judges);
    const Ruling ruling = rule(judges.front()->judgement(), options_.tolerances.front());
    Outcome outcome{ruling.judgement.verdict(), ruling.reading, ruling.judgement.accuracy};
    outcome.accuracy->digest = first.digest;
    for (size_t i = 1; i < judges.size(); ++i) {
      const Ruling other = rule(judges[i]->judgement(), options_.tolerances[i]);
      outcome.other_verdicts.push_back(other.judgement.verdict());
    }
    check_guards(first);
    if (options_.dump_a_pass || ruling.judgement.objection || !faults_.empty()) dump(outcome);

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
    if (ruling.judgement.objection &&
        (unwritten == 0 || outcome.accuracy->mismatches > unwritten)) {
      faults_.push_back(*ruling.judgement.objection);
    }
    if (!faults_.empty()) {
      outcome.verdict = Verdict::kFail;
      outcome.reason = join(faults_, "; ");
    } else if (outcome.verdict == Verdict::kUnchecked) {
      outcome.reason = "the tolerance has no bound for any element";
    }
    return outcome;
  }

 private:
  struct Ruling {
    Judgement judgement;
    std::string reading;
  };

  void run(std::byte workspace_filler) {
    rig_.workspace().fill(workspace_filler);
    rig_.launch();
    backend_.device().synchronize();
  }

  // Where honest libraries differ, any one reading will do, but it must fit the whole output.
  Ruling rule(const Judgement& as_specified, const Tolerance& tolerance) const {
    const auto under = [&](const Reading& reading, bool saturates) -> Ruling {
      const std::unique_ptr<Judge> judge =
          make_judge(case_, options_.seed, *reading.golden, {tolerance, saturates});
      output_.read([&](const DeviceTensor::Block& block) { judge->add(block); });
      const std::string saturation = reading.name.empty() ? "saturates" : " and saturates";
      return {judge->judgement(), reading.name + (saturates ? saturation : "")};
    };
    Ruling ruling{as_specified, readings_.front().name};
    if (backend_.info().contract == Product::kFull) return ruling;
    const bool saturates = backend_.info().saturates;
    if (ruling.judgement.objection && saturates) ruling = under(readings_.front(), true);
    for (size_t i = 1; ruling.judgement.objection && i < readings_.size(); ++i) {
      const auto is_known_on = readings_[i].is_known_on;
      if (is_known_on != nullptr && !is_known_on(backend_.info().contract)) continue;
      // One that judges no element explains nothing.
      Ruling other = under(readings_[i], saturates);
      if (other.judgement.verdict() == Verdict::kPass) return other;
    }
    return ruling;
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
    dump_case(options_.dump_folder, case_, options_.seed, *readings_.front().golden, output_);
    outcome.dump_folder = options_.dump_folder;
  }

  const Backend& backend_;
  const Case& case_;
  const CheckOptions& options_;
  std::vector<Reading> readings_;
  Rig rig_;
  const DeviceTensor& output_;
  std::vector<std::string> faults_;
};

}  // namespace

Outcome check_case(const Backend& backend, const Case& test, const CheckOptions& options) {
  return Checker(backend, test, options).check();
}

}  // namespace opgauge
