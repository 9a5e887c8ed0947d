#include "check/checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "backend/case_tensors.h"
#include "backend/output_scan.h"
#include "backend/workspace.h"
#include "base/text.h"
#include "check/dump.h"
#include "check/second_call.h"

namespace opgauge {
namespace {

constexpr const char* kWrongStream =
    "wrong stream: the output was still changing after the stream had passed the call";

class Checker {
 public:
  Checker(const Backend& backend, const StreamProbe& stream, const Case& test_case,
          const CheckOptions& options)
      : backend_(backend),
        stream_(stream),
        case_(test_case),
        options_(options),
        tensors_(backend, case_, options.seed),
        workspace_(backend, case_),
        scanner_(test_case, options.seed),
        // CANN grants a repeatable executor only to the first call of a kind, so this comes first.
        repeated_(prepare(PreparedCall::Executor::kRepeatable)) {}

  CaseResult check(const std::optional<Case>& neighbour) && {
    try {
      check_both_executors(neighbour);
      if (faults_.empty()) check_other_data();
      if (faults_.empty()) check_second_calls();
      // This ends with a call of the case itself, which the next case then finds in any cache.
      if (faults_.empty() && options_.judges_values) check_other_addresses();
    } catch (const Refusal& refusal) {
      throw may_refuse_ ? refusal : refusal.as_malfunction();
    }
    if (faults_.empty()) return std::move(result_);
    result_.verdict = Verdict::kFail;
    result_.reason = join(faults_, "; ");
    result_.bits.reset();
    return std::move(result_);
  }

 private:
  PreparedCall prepare(PreparedCall::Executor kind) const {
    return {backend_.device(), backend_.entry_point(*case_.op), case_, tensors_.addresses(), kind};
  }

  // All the calls are prepared before any is launched, and they are launched in another order.
  void check_both_executors(const std::optional<Case>& neighbour) {
    PreparedCall single_use = prepare(PreparedCall::Executor::kSingleUse);
    second_calls_.emplace_back(backend_, case_);
    if (neighbour && case_.needs_a_kernel()) second_calls_.emplace_back(backend_, *neighbour);
    tensors_.fill(kFirstFiller);
    judge_first_launch();
    for (SecondCall& call : second_calls_) call.launch();

    backend_.device().switch_stream();
    faults_.empty() ? tensors_.refill(kSecondFiller) : tensors_.fill(kSecondFiller);
    if (!launch_in_order(single_use, kSecondFiller) && faults_.empty()) fail(kWrongStream);
    const OutputScan second = scanner_.scan(tensors_.output(), kSecondFiller);
    // A stray write of the first filler's own bytes shows only now.
    if (faults_.empty()) check_guards(second);
    const int64_t unwritten =
        second.digest == first_.digest ? 0 : std::min(first_.still_filler, second.still_filler);
    if (unwritten > 0) {
      fail(fmt::format("unwritten: {} of {} output elements were never written", unwritten,
                       element_count(case_.output().shape)));
    } else if (second.digest != first_.digest) {
      fail("unrepeatable: a second launch, by an executor that runs once, gave other bits");
    }
    if (result_.verdict == Verdict::kFail &&
        (unwritten == 0 || result_.accuracy->mismatches > unwritten)) {
      faults_.push_back(result_.reason);
    }
  }

  void judge_first_launch() {
    may_refuse_ = true;
    const bool is_in_order = launch_in_order(repeated_, kFirstFiller);
    may_refuse_ = false;

    if (options_.judges_values) {
      Grader grader(backend_.info(), case_, options_.seed, options_.tolerances);
      first_ = scanner_.scan(tensors_.output(), kFirstFiller, &grader);
      result_ = grader.conclude(tensors_.output());
      result_.accuracy->digest = first_.digest;
      if (options_.dump_a_pass || result_.verdict == Verdict::kFail) dump();
    } else {
      first_ = scanner_.scan(tensors_.output(), kFirstFiller);
      if (case_.overwrites_an_input()) check_that_input_was_overwritten();
    }
    if (!is_in_order) fail(kWrongStream);
    check_guards(first_);
  }

  // In place there is no filler to show what was not written, so what has not changed is judged.
  void check_that_input_was_overwritten() {
    const DeviceTensor& output = tensors_.output();
    Grader grader(backend_.info(), case_, options_.seed, tolerance());
    output.read([&](const DeviceTensor::Block& block) {
      if (output.is_mostly_unchanged(block)) grader.add(block);
    });
    if (grader.conclude(output).verdict == Verdict::kFail) {
      fail("unwritten: the output still holds the input");
    }
  }

  void check_other_data() {
    constexpr std::string_view kWhen = "after a few inputs had changed";
    tensors_.refill(kFirstFiller, case_.variation = Variation::kMiddle);
    if (!launch_in_order(repeated_, kFirstFiller)) fail(fmt::format("{}, {}", kWrongStream, kWhen));
    result_.bits = {first_.digest, judge_varied_output(kWhen)};
  }

  void check_other_addresses() {
    constexpr std::string_view kInANewCall = "in a new call at other addresses";
    tensors_.move();
    workspace_.move();
    tensors_.fill(kFirstFiller, case_.variation = Variation::kEnds);
    if (repeated_.rebind(tensors_.addresses(), PreparedCall::Rebinding::kInputsAndOutputs)) {
      launch(repeated_);
      const uint64_t digest =
          judge_varied_output("after aclSetInputTensorAddr and aclSetOutputTensorAddr");
      if (!faults_.empty()) return;
      PreparedCall fresh = prepare(PreparedCall::Executor::kSingleUse);
      tensors_.refill(kFirstFiller, case_.variation);
      expect_bits(fresh, digest, kInANewCall);
    } else {
      PreparedCall fresh = prepare(PreparedCall::Executor::kSingleUse);
      launch(fresh);
      judge_varied_output(kInANewCall);
    }

    // The second way to rebind does not depend on the size, so large cases skip it.
    constexpr int64_t kMostElements = 1 << 20;
    if (!faults_.empty() || element_count(case_.output().shape) > kMostElements) return;
    tensors_.move();
    if (!repeated_.rebind(tensors_.addresses(), PreparedCall::Rebinding::kTensors)) return;
    tensors_.fill(kFirstFiller, case_.variation = Variation::kNone);
    expect_bits(repeated_, first_.digest, "after aclSetTensorAddr");
  }

  void check_second_calls() {
    if (std::ranges::all_of(second_calls_, &SecondCall::is_the_same_alone)) return;
    fail("unrepeatable: a small call that was under way beside this one gave other bits alone");
  }

  void ready_workspace(const PreparedCall& call, std::byte filler) {
    workspace_.fit(call);
    workspace_.fill(filler);
  }

  bool launch_in_order(PreparedCall& call, std::byte filler) {
    ready_workspace(call, filler);
    return stream_.launch_in_order(tensors_, [&] { call.launch(workspace_.address()); });
  }

  void launch(PreparedCall& call) {
    ready_workspace(call, kFirstFiller);
    call.launch(workspace_.address());
    backend_.device().synchronize();
  }

  // Gives the digest. Only the blocks that can differ from the first launch's are judged.
  uint64_t judge_varied_output(std::string_view when) {
    std::optional<Grader> grader;
    if (options_.judges_values) grader.emplace(backend_.info(), case_, options_.seed, tolerance());
    const OutputScan scan =
        scanner_.scan(tensors_.output(), kFirstFiller, grader ? &*grader : nullptr,
                      OutputScanner::Graded::kVaried);
    const bool is_steady = scan.steady_digest == first_.steady_digest;
    const bool is_suspect =
        !is_steady || (grader && grader->conclude(tensors_.output()).verdict == Verdict::kFail);
    // A tolerance may speak of a share or a mean, so only the whole output can fail it.
    if (const OptionalError error = is_suspect ? error_in_values() : std::nullopt) {
      fail(fmt::format("{}, {}", *error, when));
    } else if (!is_steady) {
      fail(fmt::format("unrepeatable: the same inputs gave other bits {}", when));
    }
    check_guards(scan, when);
    return scan.digest;
  }

  void expect_bits(PreparedCall& call, uint64_t digest, std::string_view when) {
    launch(call);
    const OutputScan scan = scanner_.scan(tensors_.output(), kFirstFiller);
    if (scan.digest != digest) {
      fail(fmt::format("unrepeatable: the same inputs gave other bits {}", when));
    }
    check_guards(scan, when);
  }

  std::span<const Tolerance> tolerance() const { return std::span(options_.tolerances).first(1); }

  OptionalError error_in_values() {
    Grader grader(backend_.info(), case_, options_.seed, tolerance());
    tensors_.output().read([&](const DeviceTensor::Block& block) { grader.add(block); });
    const CaseResult result = grader.conclude(tensors_.output());
    return result.verdict == Verdict::kFail ? OptionalError(result.reason) : std::nullopt;
  }

  void check_guards(const OutputScan& scan, std::string_view when = "") {
    const auto report = [&](std::string_view start, const OptionalError& where) {
      if (where) fail(fmt::format("{} {}{}{}", start, *where, when.empty() ? "" : ", ", when));
    };
    report("guard: " + case_.output().argument->name + " was written", scan.stray_write);
    report("input changed:", tensors_.find_changed_input());
    report("guard: the workspace was written", workspace_.find_overrun());
  }

  // A fault that no tolerance excuses.
  void fail(std::string reason) {
    faults_.push_back(std::move(reason));
    std::ranges::fill(result_.other_verdicts, Verdict::kFail);
    result_.grade.clear();
    // The dump is of the launch that first went wrong.
    if (result_.verdict != Verdict::kFail && faults_.size() == 1) dump();
  }

  void dump() {
    if (options_.dump_folder.empty()) return;
    dump_case(options_.dump_folder, case_, options_.seed, *case_.op->variants(case_).front().golden,
              tensors_.output());
    result_.dump_folder = options_.dump_folder;
  }

  const Backend& backend_;
  const StreamProbe& stream_;
  Case case_;  // with the variation of the latest launch
  const CheckOptions& options_;
  CaseTensors tensors_;
  Workspace workspace_;
  OutputScanner scanner_;
  PreparedCall repeated_;
  std::deque<SecondCall> second_calls_;
  bool may_refuse_ = false;
  OutputScan first_;
  CaseResult result_;
  std::vector<std::string> faults_;
};

}  // namespace

CaseResult check_case(const Backend& backend, const StreamProbe& stream, const Case& test_case,
                      const CheckOptions& options, const std::optional<Case>& neighbour) {
  return Checker(backend, stream, test_case, options).check(neighbour);
}

}  // namespace opgauge
