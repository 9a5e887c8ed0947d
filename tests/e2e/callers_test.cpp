// Only a caller's real habits, or rare sizes and bit patterns, bring these faults out. Each fault
// stands beside an honest twin, which must pass the same run.
#include "e2e/tool.h"

namespace e2e {
namespace {

struct Twins {
  const char* fault;
  const char* twin;  // An empty twin is the CPU library as it is.
  std::string arguments;
  const char* reason;
};

const std::string kSinc = "--op sinc --shape 1024x1024";
const std::string kLerps = "--op lerps --shape 1000";

// A filter only saves time; the cases are those that users run.
std::string conformance(const char* filter) {
  return std::string("conformance --filter '") + filter + "'";
}

// clang-format off
const std::vector<Twins> kTwins = {
    {"replays_first_answer", "", kSinc, "after a few inputs had changed"},
    {"caches_by_a_few_bytes", "caches_by_all_bytes", kSinc, "after a few inputs had changed"},
    {"stops_after_two_launches", "", kSinc, "unrepeatable:"},
    {"single_use_fails_when_large", "", "--op sinc --shape 2^20+1", "by an executor that runs once"},
    {"plan_in_a_static", "", kLerps, "wrong values:"},
    {"scalar_read_in_phase_2", "", kLerps, "wrong values:"},
    {"input_rebinding_ignored", "rebinding_refused", kSinc, "after aclSetInputTensorAddr"},
    {"output_rebinding_ignored", "rebinding_refused", kSinc, "and aclSetOutputTensorAddr"},
    {"tensor_rebinding_ignored", "rebinding_refused", kSinc, "after aclSetTensorAddr"},
    {"queues_on_another_stream", "queues_on_the_stream", kSinc, "wrong stream:"},
    {"relaunches_on_another_stream", "queues_on_the_stream", kSinc, "wrong stream:"},
    {"keeps_its_first_stream", "queues_on_the_stream", kSinc, "wrong stream:"},
    {"finishes_the_middle_elsewhere", "queues_on_the_stream", kSinc, "wrong stream:"},
    {"reads_its_input_early", "queues_on_the_stream", kSinc, "wrong values:"},
    {"keeps_its_first_workspace", "takes_each_workspace", kSinc, "guard: the workspace"},
    {"large_plan_keeps_its_address", "", "--op sinc --shape 2^21", "in a new call at other addresses"},
    {"operator_in_a_static", "", conformance("g?_tensor/fp32/15"), "needs the earlier case"},
    {"dtype_in_a_static", "", conformance("sinc/fp*/15"), "needs the earlier case"},
    {"fails_to_overtake", "", kSinc, "a small call that was under way"},
    {"leaks_on_a_relaunch", "fills_a_pool", kSinc, "leak:"},
    {"leaks_from_a_pool", "fills_a_pool", conformance("sinc/fp32/*"), "leak:"},
    {"leaks", "fills_a_pool", kSinc, "leak: each call loses about 50.0 MiB"},
    {"leaks_a_little", "fills_a_pool", "--op sinc --shape 8", "leak: each call loses about 1.0 MiB"},
    {"leaks_in_fp16", "fills_a_pool", "--op sinc --shape 8 --dtype fp32,fp16,bf16", "leak:"},
    {"leaks_on_the_device", "has_a_greedy_neighbour", kLerps, "leak:"},
    {"never_frees", "", "--op sinc --shape 2^17", "leak:"},
    {"clears_output_first", "clears_output_unless_alias", conformance("sinc/fp32/*alias*"), "wrong values:"},
    {"plan_key_lacks_weight", "plan_key_is_whole", conformance("lerps/fp32/6x10/*"), "needs the earlier case"},
    {"plan_key_lacks_strides", "plan_key_is_whole", conformance("lerps/fp32/9x9/*"), "needs the earlier case"},
    {"loses_last_tile_on_40_cores", "", conformance("linspace/fp32/327680/*"), "unwritten: 4096 of 327680"},
    {"loses_last_tile_on_48_cores", "", conformance("*gt_tensor/fp16/3?????"), "wrong values:"},
    {"stops_at_2_to_the_20", "", conformance("ne_scalar/fp16/1048643/*"), "unwritten: 67 of"},
    {"stops_at_2_to_the_24", "", conformance("le_scalar/fp32/16777283/*"), "unwritten: 67 of"},
    {"integer_linspace_drifts", "", conformance("linspace/int32/100[01]/*"), "wrong values:"},
    {"negative_nan_is_least", "", conformance("lt_scalar/fp32/48x48*"), "gave 1 for 0"},
    {"bool_bytes_are_numbers", "", conformance("eq_tensor/bool/48x48*"), "gave 0 for 1"}};
// clang-format on

class Habit : public Tool, public testing::WithParamInterface<Twins> {};

TEST_P(Habit, IsCaughtAndItsTwinPasses) {
  const Twins& twins = GetParam();
  const Result faulty = check_planted(twins.fault, twins.arguments, "PLANTED_AFTER=0");
  EXPECT_EQ(faulty.status, 1) << faulty.err;
  EXPECT_THAT(faulty.table()["reason"], testing::Contains(HasSubstr(twins.reason)));
  const Result honest = check_planted(twins.twin, twins.arguments);
  EXPECT_EQ(honest.status, 0) << honest.out << honest.err;
}

INSTANTIATE_TEST_SUITE_P(Fault, Habit, testing::ValuesIn(kTwins),
                         [](const auto& twins) { return std::string(twins.param.fault); });

using Callers = Tool;

TEST_F(Callers, AReplayedAnswerIsSeenWhateverTheDataAndLayout) {
  const Result result = check_planted(
      "replays_first_answer",
      "--op lerps,inplace_lt_tensor --shape 300x200 --layout contiguous,transposed,strided "
      "--data 'special,bits,normal(0, 1)' --set other.shapes=300x200,200");
  EXPECT_THAT(result.table()["verdict"], AllOf(testing::SizeIs(36), Each("fail")));
}

TEST_F(Callers, AFailureThatNeedsAnEarlierCaseReplays) {
  const std::string sweep =
      "--case le_scalar/fp32/9 --case lerps/fp32/9/weight=0.25 --case sinc/fp32/0 "
      "--case lerps/fp32/9/weight=0.75 --shrink";
  Table table = check_planted("plan_key_lacks_weight", sweep).table();
  ASSERT_THAT(table["verdict"], ElementsAre("pass", "pass", "pass", "fail"));
  EXPECT_THAT(table["reason"][3],
              AllOf(StartsWith("wrong values:"),
                    testing::EndsWith("needs the earlier case lerps/fp32/9/weight=0.25")));
  EXPECT_EQ(table["shrunk_case"][3], "");

  const Result again =
      shell("PLANTED=plan_key_lacks_weight " + table["replay"][3] + " --format csv --out none");
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(again.table()["reason"], ElementsAre("", table["reason"][3]));
}

TEST_F(Callers, AFailureThatStandsAloneNamesNoOtherCase) {
  Table table = check_planted("overrun", "--op sinc --shapes 7,8").table();
  EXPECT_THAT(table["reason"], Each("guard: out was written at byte 0 past its end"));
  EXPECT_THAT(table["replay"].at(1), Not(HasSubstr("sinc/fp32/7")));
}

TEST_F(Callers, AnAliasFollowsItsInputAndIsPartOfTheId) {
  EXPECT_EQ(shell("opgauge list --op lerps,lt_tensor --shape 2x3 --layout transposed "
                  "--set other.shapes=2x3,3 --set out.alias=none,other --filter '*alias*'")
                .out,
            "lerps/fp32/2x3/layout=transposed/weight=0.3/out.alias=end\n"
            "lt_tensor/fp32/2x3/layout=transposed/out.alias=other\n");
  EXPECT_THAT(check("--case lt_tensor/fp16/8/out.alias=self").table()["out_dtype"],
              ElementsAre("fp16"));
  EXPECT_THAT(check("--op sinc --shape 8 --set out.alias=slef").err,
              HasSubstr("there is no input tensor 'slef' to alias"));
  EXPECT_THAT(check_planted("clears_output_first",
                            "--case sinc/fp32/9x9/layout=strided/out.alias=self --shrink")
                  .table()["shrunk_case"],
              ElementsAre(StartsWith("sinc/fp32/1/out.alias=self")));
}

}  // namespace
}  // namespace e2e
