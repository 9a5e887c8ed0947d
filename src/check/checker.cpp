#include "check/checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "backend/case_tensors.h"
#include "base/text.h"
#include "check/dump.h"
#include "check/golden_limits.h"
#include "check/output_checks.h"
#include "check/second_call.h"
#include "ops/probes.h"

namespace opgauge {
namespace {

using Scans = OutputChecks::Scans;

constexpr const char* kOutOfOrder =
    "the output was still changing after the stream had passed the call";

// This takes one case through its launches, and stops at the first launch that shows a failure.
class CaseCheck {
 public:
  CaseCheck(const Backend& backend, const Reference& reference, StreamProbe& stream, Case test_case,
            const CheckOptions& options)
      : backend_(backend),
        reference_(reference),
        stream_(stream),
        case_(std::move(test_case)),
        options_(options),
        tensors_(backend, case_, options.seed),
        workspace_(backend, case_),
        outputs_({backend.info(), reference, options.seed}, case_, tensors_, options.tolerances),
        // CANN grants a repeatable executor only to the first call of a kind, so this comes first.
        repeated_(prepare(PreparedCall::Executor::kRepeatable)) {}

  CaseResult run(const std::optional<Case>& neighbour) && {
    try {
      check_both_executors(neighbour);
      if (!has_failed()) check_other_data();
      if (!has_failed() && options_.judges_values) check_probes();
      if (!has_failed() && case_.op->is_deterministic) check_second_calls();
      // This ends with a call of the case itself, which the next case then finds in any cache.
      if (!has_failed() && options_.judges_values) check_other_addresses();
    } catch (const Refusal& refusal) {
      throw may_refuse_ ? refusal : refusal.as_malfunction();
    }
    if (failures_.empty()) return std::move(result_);
    // Wrong values come last in the reason, since the other failures may have caused them.
    const std::string wrong_values = result_.failure && !are_only_unwritten_ ? result_.reason : "";
    result_.reason.clear();
    result_.failure.reset();
    result_.bits.reset();
    for (const Failure& failure : failures_) result_.add_failure(failure);
    result_.add_note(wrong_values);
    return std::move(result_);
  }

 private:
  using enum FailureKind;

  PreparedCall prepare(PreparedCall::Executor kind) const {
    return {backend_, case_, tensors_.addresses(), kind};
  }

  bool has_failed() const { return result_.failure || !failures_.empty(); }

  // All the calls are prepared before any is launched, and they are launched in another order.
  void check_both_executors(const std::optional<Case>& neighbour) {
    PreparedCall single_use = prepare(PreparedCall::Executor::kSingleUse);
    second_calls_.emplace_back(backend_, case_);
    if (neighbour && case_.needs_a_kernel()) second_calls_.emplace_back(backend_, *neighbour);
    tensors_.fill(kFirstFiller);
    judge_first_launch();
    for (SecondCall& call : second_calls_) call.launch();

    backend_.device().switch_stream();
    failures_.empty() ? tensors_.refill(kSecondFiller) : tensors_.fill(kSecondFiller);
    if (!launch_in_order(single_use, kSecondFiller) && failures_.empty())
      fail({kWrongStream, kOutOfOrder});
    const Scans second = outputs_.scan(kSecondFiller);
    // A stray write of the first filler's own bytes shows only now.
    if (failures_.empty()) check_guards(second);
    int64_t unwritten = 0;
    std::vector<std::string> names;
    for (size_t i = 0; i < second.size(); ++i) {
      const int64_t count = std::min(first_[i].still_filler, second[i].still_filler);
      if (count == 0 || second[i].checksum == first_[i].checksum) continue;
      unwritten += count;
      names.push_back(tensors_.outputs()[i]->argument->name);
    }
    if (unwritten > 0) {
      fail({kUnwritten, fmt::format("{} of {} output elements were never written{}", unwritten,
                                    case_.output_elements(),
                                    second.size() > 1 ? ", in " + join(names, " and ") : "")});
      are_only_unwritten_ = result_.accuracy && result_.accuracy->mismatches <= unwritten;
    } else if (checksum_of(second) != checksum_of(first_) && !case_.op->is_deterministic) {
      judge_again("in a second launch");
    } else if (checksum_of(second) != checksum_of(first_)) {
      fail({kUnrepeatable, "a second launch, by an executor that runs once, gave other bits"});
    }
  }

  void judge_first_launch() {
    may_refuse_ = true;
    const bool is_in_order = launch_in_order(repeated_, kFirstFiller);
    may_refuse_ = false;
    if (options_.judges_values) {
      result_ = outputs_.judge_all(first_);
      if (options_.dump_a_pass || result_.failure) dump();
    } else {
      first_ = outputs_.scan(kFirstFiller);
      if (outputs_.still_holds_an_input()) fail({kUnwritten, "the output still holds the input"});
    }
    if (!is_in_order) fail({kWrongStream, kOutOfOrder});
    check_guards(first_);
  }

  void check_other_data() {
    constexpr std::string_view kWhen = "after a few inputs had changed";
    tensors_.refill(kFirstFiller, case_.variation = Variation::kMiddle);
    if (!launch_in_order(repeated_, kFirstFiller))
      fail({kWrongStream, fmt::format("{}, {}", kOutOfOrder, kWhen)});
    result_.bits = {checksum_of(first_), judge_varied_outputs(kWhen)};
  }

  void check_probes() {
    const std::vector<Tolerance>& tolerances = options_.tolerances;
    if (std::ranges::none_of(tolerances, is_a_grade, &Tolerance::profile)) return;
    for (const Variation probe : probes_of(case_)) {
      tensors_.fill(kFirstFiller, case_.variation = probe);
      launch(repeated_);
      std::vector<Verdict> others = result_.other_verdicts;
      for (size_t i = 0; i < others.size(); ++i) {
        if (others[i] != Verdict::kFail && judge_probe(tolerances[i + 1]))
          others[i] = Verdict::kFail;
      }
      if (const std::optional<Failure> failure = judge_probe(tolerances.front()))
        fail({failure->kind, fmt::format("{}, {}", failure->detail, describe_probe(probe))});
      result_.other_verdicts = std::move(others);
      check_guards(outputs_.scan(kFirstFiller), describe_probe(probe));
      if (has_failed()) return;
    }
  }

  // Only a derived bound follows the data, so no other is fair on a probe. `strict` must pass no
  // kernel that `formula` fails, so it takes the bound of `formula` here.
  std::optional<Failure> judge_probe(const Tolerance& tolerance) const {
    if (!is_a_grade(tolerance.profile)) return std::nullopt;
    const Tolerance fair =
        is_derived(tolerance.profile) ? tolerance : Tolerance{Tolerance::Profile::kFormula};
    return OutputChecks({backend_.info(), reference_, options_.seed}, case_, tensors_, {&fair, 1})
        .find_wrong_values();
  }

  void judge_again(std::string_view when) {
    if (has_failed()) return;
    if (const std::optional<Failure> failure = outputs_.find_wrong_values())
      fail({failure->kind, fmt::format("{}, {}", failure->detail, when)});
  }

  void check_other_addresses() {
    constexpr std::string_view kInANewCall = "in a new call at other addresses";
    tensors_.move();
    workspace_.move();
    tensors_.fill(kFirstFiller, case_.variation = Variation::kEnds);
    if (repeated_.rebind(tensors_.addresses(), PreparedCall::Rebinding::kInputsAndOutputs)) {
      launch(repeated_);
      const uint64_t checksum =
          judge_varied_outputs("after aclSetInputTensorAddr and aclSetOutputTensorAddr");
      if (has_failed()) return;
      PreparedCall fresh = prepare(PreparedCall::Executor::kSingleUse);
      tensors_.refill(kFirstFiller, case_.variation);
      expect_bits(fresh, checksum, kInANewCall);
    } else {
      PreparedCall fresh = prepare(PreparedCall::Executor::kSingleUse);
      launch(fresh);
      judge_varied_outputs(kInANewCall);
    }
    // The second way to rebind does not depend on the size, so large cases skip it.
    constexpr int64_t kMostElements = 1 << 20;
    if (has_failed() || case_.output_elements() > kMostElements) return;
    tensors_.move();
    if (!repeated_.rebind(tensors_.addresses(), PreparedCall::Rebinding::kTensors)) return;
    tensors_.fill(kFirstFiller, case_.variation = Variation::kNone);
    expect_bits(repeated_, checksum_of(first_), "after aclSetTensorAddr");
  }

  void check_second_calls() {
    if (std::ranges::all_of(second_calls_, &SecondCall::is_the_same_alone)) return;
    fail({kUnrepeatable, "a small call that was under way beside this one gave other bits alone"});
  }

  bool launch_in_order(PreparedCall& call, std::byte filler) {
    workspace_.fit(call);
    workspace_.fill(filler);
    return stream_.launch_in_order(tensors_, [&] { call.launch(workspace_.address()); });
  }

  void launch(PreparedCall& call) {
    workspace_.fit(call);
    workspace_.fill(kFirstFiller);
    call.launch(workspace_.address());
    backend_.device().synchronize();
  }

  // This returns the checksum of the outputs.
  uint64_t judge_varied_outputs(std::string_view when) {
    Scans scans;
    if (!options_.judges_values) {
      scans = outputs_.scan(kFirstFiller);
    } else if (const std::optional<Failure> failure = outputs_.judge_varied(first_, scans, when)) {
      fail(*failure);
    }
    check_guards(scans, when);
    return checksum_of(scans);
  }

  void expect_bits(PreparedCall& call, uint64_t checksum, std::string_view when) {
    launch(call);
    const Scans scans = outputs_.scan(kFirstFiller);
    if (checksum_of(scans) != checksum)
      case_.op->is_deterministic ? fail(other_bits(when)) : judge_again(when);
    check_guards(scans, when);
  }

  void check_guards(const Scans& scans, std::string_view when = "") {
    const auto report = [&](FailureKind kind, const std::string& subject,
                            const OptionalError& where) {
      if (where)
        fail({kind, fmt::format("{}{}{}{}", subject, *where, when.empty() ? "" : ", ", when)});
    };
    for (size_t i = 0; i < scans.size(); ++i) {
      report(kGuard, tensors_.outputs()[i]->argument->name + " was written ", scans[i].stray_write);
    }
    for (const Operand& operand : case_.operands) {
      if (operand.argument->role != Role::kScratch &&
          (!operand.is_unspecified || operand.is_none() || operand.alias))
        continue;
      report(kGuard, operand.argument->name + " was written ",
             tensors_[operand].read([](const DeviceTensor::Block&) {}));
    }
    report(kInputChanged, "", tensors_.find_changed_input());
    report(kGuard, "the workspace was written ", workspace_.find_overrun());
  }

  // No tolerance excuses such a failure.
  void fail(Failure failure) {
    // The dump shows the launch that first went wrong.
    if (!has_failed()) dump();
    failures_.push_back(std::move(failure));
    std::ranges::fill(result_.other_verdicts, Verdict::kFail);
    result_.grade.clear();
  }

  void dump() {
    if (options_.dump_folder.empty()) return;
    dump_case(options_.dump_folder, case_, options_.seed, reference_, tensors_);
    result_.dump_folder = options_.dump_folder;
  }

  const Backend& backend_;
  const Reference& reference_;
  StreamProbe& stream_;
  // This copy has the variation of the latest launch.
  Case case_;
  const CheckOptions& options_;
  CaseTensors tensors_;
  Workspace workspace_;
  OutputChecks outputs_;
  PreparedCall repeated_;
  std::deque<SecondCall> second_calls_;
  bool may_refuse_ = false;
  Scans first_;
  // The result holds the verdict on the first launch's values, and `failures_` holds the rest.
  CaseResult result_;
  std::vector<Failure> failures_;
  bool are_only_unwritten_ = false;
};

}  // namespace

CaseResult Checker::check(const Case& test_case, const CheckOptions& options,
                          const std::optional<Case>& neighbour) {
  if ((options.judges_values || !test_case.op->is_deterministic) && test_case.op->goldens.empty()) {
    require_golden_memory(test_case);
    if (const OptionalError excess = excess_of_work(test_case)) return {Verdict::kSkipped, *excess};
  }
  return CaseCheck(backend_, reference_, stream_, test_case, options).run(neighbour);
}

}  // namespace opgauge
