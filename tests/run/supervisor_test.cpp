// The supervisor runs here against scripted workers, so no process starts and no clock decides.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/text.h"
#include "config/plan_of.h"
#include "run/supervisor.h"

namespace opgauge {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Scheduling : public testing::Test {
 protected:
  // A case is known by its length. `checked` has the cases that the same worker checked before it.
  using Script = std::function<Reply(int64_t length, const std::vector<int64_t>& checked)>;

  static Reply passed() {
    return {.result = CaseResult{
                .verdict = Verdict::kPass, .accuracy = Accuracy{}, .bits = CheckedBits{}}};
  }
  static Reply failed(FailureKind kind) {
    return {.result = failed_with({kind, "scripted"}),
            .is_last = kind >= FailureKind::kDeviceFault};
  }

  // The log reads "a:check 1" for a check on backend a, and "a:time 1" for a round.
  class ScriptedWorker final : public WorkerLink {
   public:
    ScriptedWorker(Scheduling& test, std::string label) : test_(test), label_(std::move(label)) {}

    Reply ask(const Request& request, double /*timeout_seconds*/) override {
      const auto* asked = std::get_if<CaseRequest>(&request);
      if (asked == nullptr) return {.info = BackendInfo{}};
      const int64_t length = PackedCase{shipped_ops().find(asked->symbol), "", asked->operands}
                                 .to_case()
                                 .output_elements();
      const bool is_check = std::holds_alternative<CheckOptions>(asked->task);
      test_.log_.push_back(fmt::format("{}:{} {}", label_, is_check ? "check" : "time", length));
      if (!is_check) return {.round = Round{.kernel_us = {10}, .roof_us = {}, .prepare_us = {1}}};
      Reply reply = test_.script_(length, checked_);
      checked_.push_back(length);
      return reply;
    }
    OptionalError shut_down() override { return std::nullopt; }

   private:
    Scheduling& test_;
    std::string label_;
    std::vector<int64_t> checked_;
  };

  // This returns the log, in which "end 1" marks the moment at which a case's rows were given out.
  std::string run(const std::string& sweep, const std::vector<std::string>& labels = {"a"},
                  bool shrinks = false, int passes = 1) {
    std::vector<RemoteBackend> backends;
    backends.reserve(labels.size());
    for (const std::string& label : labels) {
      backends.emplace_back(parse_backend(label + "=/proc/self/exe"), BackendOptions{},
                            shipped_ops(), [this, label](const Environment&) {
                              return std::make_unique<ScriptedWorker>(*this, label);
                            });
    }
    const Plan plan = plan_of("{op: sinc, " + sweep + "}");
    const GateSetup gate;
    Supervisor supervisor(backends, gate, plan.cases.size(), {}, shrinks);
    const auto on_end = [&](const std::vector<Record>& records) {
      log_.push_back("end " + records.front().text("shape"));
      rows_.insert(rows_.end(), records.begin(), records.end());
    };
    for (int pass = 0; pass < passes; ++pass)
      supervisor.run(plan.cases, {[](const PlannedCase&) {}, on_end}, pass > 0);
    return join(log_, ", ");
  }

  std::vector<std::string> column(const char* name) const {
    std::vector<std::string> cells(rows_.size());
    std::ranges::transform(rows_, cells.begin(), [&](const Record& row) { return row[name]; });
    return cells;
  }

  Script script_ = [](int64_t, const auto&) { return passed(); };
  std::vector<std::string> log_;
  std::vector<Record> rows_;
};

TEST_F(Scheduling, AnUntimedCaseEndsBeforeTheNextStarts) {
  EXPECT_EQ(run("shapes: [1, 2], mode: check"), "a:check 1, end 1, a:check 2, end 2");
}

TEST_F(Scheduling, TheCasesOfAGroupTakeTurnsAndAFewLastCasesJoinIt) {
  EXPECT_EQ(run("shapes: 1..5:1, rounds: 2, interleave: 2"),
            "a:check 1, a:time 1, a:check 2, a:time 2, a:time 1, a:time 2, end 1, end 2, "
            "a:check 3, a:time 3, a:check 4, a:time 4, a:check 5, a:time 5, a:time 3, a:time 4, "
            "a:time 5, end 3, end 4, end 5");
}

TEST_F(Scheduling, NoBackendAlwaysGoesFirst) {
  EXPECT_EQ(
      run("shape: 1, rounds: 3", {"a", "b"}),
      "a:check 1, b:check 1, a:time 1, b:time 1, b:time 1, a:time 1, a:time 1, b:time 1, end 1");
}

TEST_F(Scheduling, ALostWorkerCostsOneCaseAndTheRowsKeepTheirOrder) {
  script_ = [](int64_t length, const auto& checked) {
    EXPECT_THAT(checked, testing::Not(testing::Contains(2)));
    return length == 2 ? failed(FailureKind::kWorkerLost) : passed();
  };
  run("shapes: [1, 2, 3], rounds: 2");
  EXPECT_THAT(column("shape"), ElementsAre("1", "2", "3"));
  EXPECT_THAT(column("verdict"), ElementsAre("pass", "crash", "pass"));
}

TEST_F(Scheduling, ACaseThatLacksMemoryGetsOneFreshWorker) {
  script_ = [](int64_t length, const auto& checked) {
    if (length < 3 && checked.empty()) return passed();
    return Reply{.result = CaseResult{Verdict::kSkipped},
                 .out_of_memory = true,
                 .needs_fresh_worker = true,
                 .is_last = true};
  };
  EXPECT_EQ(run("shapes: [1, 2, 3], mode: check"),
            "a:check 1, end 1, a:check 2, a:check 2, end 2, a:check 3, a:check 3, end 3");
  EXPECT_THAT(column("verdict"), ElementsAre("pass", "pass", "skipped"));
}

TEST_F(Scheduling, FiveLossesEndTheRunOnlyIfAKnownGoodCaseIsLostToo) {
  script_ = [](int64_t length, const auto&) {
    return length == 1 ? passed() : failed(FailureKind::kDeviceFault);
  };
  EXPECT_THAT(run("shapes: 1..7:1, mode: check"), HasSubstr("end 6, a:check 1, a:check 7"));
  rows_.clear();
  script_ = [this](int64_t, const auto&) {
    return rows_.empty() ? passed() : failed(FailureKind::kDeviceFault);
  };
  EXPECT_THROW(run("shapes: 1..7:1, mode: check"), UnusableError);
  EXPECT_EQ(rows_.size(), 6);
}

TEST_F(Scheduling, AFailureThatNeedsAnEarlierCaseNamesIt) {
  script_ = [](int64_t length, const auto& checked) {
    return length == 9 && std::ranges::count(checked, 3) > 0 ? failed(FailureKind::kWrongValues)
                                                             : passed();
  };
  run("shapes: 1..9:1, mode: check");
  EXPECT_THAT(rows_.back()["reason"], HasSubstr("needs the earlier case sinc/fp32/3"));
  EXPECT_THAT(rows_.back()["replay"], HasSubstr("--case sinc/fp32/3 --case sinc/fp32/9"));
}

TEST_F(Scheduling, ShrinkingKeepsTheKindOfFailure) {
  script_ = [](int64_t length, const auto&) {
    return failed(length >= 37 ? FailureKind::kGuard : FailureKind::kUnwritten);
  };
  run("shape: 10x100, mode: check", {"a"}, true);
  EXPECT_THAT(column("shrunk_case"), ElementsAre("sinc/fp32/37"));
}

TEST_F(Scheduling, ASoakFailsACaseThatRanBeforeAndIsSkippedNow) {
  script_ = [this](int64_t, const auto&) {
    return rows_.empty() ? passed() : Reply{.result = CaseResult{Verdict::kSkipped, "no"}};
  };
  run("shapes: [1, 2], mode: check", {"a"}, false, 2);
  EXPECT_THAT(column("verdict"), ElementsAre("pass", "skipped", "fail", "skipped"));
}

}  // namespace
}  // namespace opgauge
