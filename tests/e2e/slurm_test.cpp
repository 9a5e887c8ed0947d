// The cluster scripts, against real Slurm daemons on a private loopback interface.
#include "e2e/tool.h"

namespace e2e {
namespace {

constexpr const char* kPreamble = R"(
    export OPGAUGE=opgauge
    submit() { "$SOURCE/scripts/slurm/submit.sh" "$@"; }
    sweep=(--op sinc,lerps --shapes 64,100,4096 --mode check)
)";

// This script runs the tool, except in the job that $VICTIM picks.
constexpr const char* kSaboteur = R"(#!/bin/bash
    if [[ "$*" == @(run|accept)*$VICTIM* ]]; then eval "$SABOTAGE"; fi
    exec opgauge "$@"
)";

struct Scenario {
  const char* name;
  const char* script;
  int status;
  const char* message;
};

// clang-format off
const std::vector<Scenario> kScenarios = {
    {"ShardsAreMergedAndArgumentsStayQuoted", R"sh(
         odd='a $(touch hacked) "%j'\''; *'
         echo 'sweeps: [{op: sinc, shapes: [8, 9, 10, 11]}]' >"$odd.yaml"
         submit shards 3 "$odd" --time=5 -- "$odd.yaml" --mode check || exit
         echo "rows: $(grep -c ,pass, "$odd/merged/results.csv"), hacked: $(find . -name hacked)."
     )sh", 0, "rows: 4, hacked: ."},
    {"ShardsOnOneNodeGetAnNpuEach", R"sh(
         OPGAUGE=./saboteur VICTIM=shard- SABOTAGE='echo "card $ASCEND_RT_VISIBLE_DEVICES"
             touch started$SLURM_ARRAY_TASK_ID; until [[ -e started1 && -e started2 ]]; do sleep 1; done' \
             submit shards 2 out --gres=npu:1 -- "${sweep[@]}" && grep -h ^card out/shard-?.log | sort
     )sh", 0, "card 0\ncard 1\n"},
    {"AFailingShardIsMerged", R"sh(
         trap 'echo "failures: $(grep -c ,fail, out/merged/results.csv)"' EXIT
         PLANTED=sinc_all_zeros submit shards 2 out -- "${sweep[@]}" --backend "$FAULTY"
     )sh", 1, "failures: 3"},
    {"ALostShardIsNoPass", R"sh(
         OPGAUGE=./saboteur VICTIM=shard-2 SABOTAGE='scancel ${SLURM_ARRAY_JOB_ID}_2; sleep 60' \
             submit shards 2 out -- "${sweep[@]}"
     )sh", 2, "shard-2"},
    {"ARequeuedShardCarriesOn", R"sh(
         OPGAUGE=./saboteur VICTIM=shard-1 SABOTAGE='[[ -e out/shard-1 ]] ||
             { opgauge "$@"; scontrol requeue $SLURM_JOB_ID; sleep 60; }' \
             submit shards 1 out --no-wait -- "${sweep[@]}"
         until [[ -s out/exit-code ]]; do scontrol update JobId=1_1 StartTime=now; sleep 1; done
         grep -e --resume out/shard-1/run.json && exit "$(<out/exit-code)"
     )sh", 0, "--resume"},
    {"ACancelledMergeIsNoPass", R"sh(
         OPGAUGE=./saboteur VICTIM=shard-1 SABOTAGE='scancel --name=opgauge-merge' \
             submit shards 1 out -- "${sweep[@]}"
     )sh", 3, "ended without a verdict"},
    {"EachNodeRunsTheSweep", R"sh(
         OPGAUGE=./saboteur VICTIM= SABOTAGE='echo "on $SLURMD_NODENAME"' \
             submit nodes 'node[1-2]' out -- "${sweep[@]}" && test -s out/fleet/fleet.html &&
             grep -h '^on ' out/node-node[12].log
     )sh", 0, "on node1\non node2\n"},
    {"AFaultyNodeIsNamed", R"sh(
         OPGAUGE=./saboteur VICTIM=node-node2 SABOTAGE='export PLANTED=sinc_all_zeros' \
             submit nodes 'node[1-2]' out -- "${sweep[@]}" --backend "$FAULTY"
     )sh", 1, "node2 ended with exit code 1"},
    {"EachNodeIsAcceptedAndAFaultyOneIsNamed", R"sh(
         OPGAUGE=./saboteur VICTIM=node-node2 SABOTAGE='export PLANTED=bit_stuck_at_1 HOST_NUMBER=2' \
             submit accept 'node[1-2]' out -- --backend "$TEST_LIB/libcard.so" --duration 1s
         code=$? && grep -q 'on 2 hosts' out/fleet/certificate.html && exit $code
     )sh", 1, "localhost#2 card 0: memory, wrong words"},
    {"ANodeThatIsDownIsOnTheCertificate", R"sh(
         scontrol update NodeName=node2 State=DRAIN Reason=test
         submit accept 'node[1-2]' out --deadline=now+70seconds --time=1 -- \
             --backend "$TEST_LIB/libcard.so" --duration 1s
     )sh", 1, "not run: node-node2: inventory"},
    {"ANodeThatIsDownIsNamed", R"sh(
         scontrol update NodeName=node2 State=DRAIN Reason=test
         submit nodes 'node[1-2]' out --deadline=now+70seconds --time=1 -- "${sweep[@]}"
     )sh", 1, "node2 did not finish"}};
// clang-format on

class Slurm : public Tool, public testing::WithParamInterface<Scenario> {};

TEST_P(Slurm, EndsWithTheRightVerdict) {
  write("saboteur", kSaboteur);
  write("scenario", std::string(kPreamble) + GetParam().script);
  const Result result = shell(R"(chmod +x saboteur
      timeout 600 "$SOURCE/scripts/slurm/local-cluster.sh" bash scenario 2>&1)");
  EXPECT_EQ(result.status, GetParam().status) << result.out;
  EXPECT_THAT(result.out, HasSubstr(GetParam().message));
}

INSTANTIATE_TEST_SUITE_P(Slow, Slurm, testing::ValuesIn(kScenarios),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace e2e
