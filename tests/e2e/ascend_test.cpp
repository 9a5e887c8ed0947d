// The ascend backend, against staged installs of libraries/fake_cann.
#include <nlohmann/json.hpp>

#include <algorithm>

#include "e2e/tool.h"

namespace e2e {
namespace {

using nlohmann::json;
using testing::EndsWith;

class Ascend : public Tool {
 protected:
  // A script in which `put KIND PATH` installs one library.
  void stage(const std::string& script) const {
    const std::string put = R"(put() { install -D "$TEST_LIB/libfake_$1.so" "$2"; }; set -e; )";
    ASSERT_EQ(shell(put + script).status, 0);
  }
  void stage_split() const {
    stage(
        "put runtime cann/lib64/libacl_rt.so; put nnopbase cann/lib64/libnnopbase.so;"
        "put opapi cann/lib64/libopapi_math.so");
  }

  // This stages two builds of a package with Sinc. Only `good` has sound device code.
  void stage_two_builds() const {
    stage_split();
    stage(
        "for p in good bad; do put custom $p/op_api/lib/libcust_opapi.so; mkdir $p/op_impl; done;"
        "echo >good/op_impl/kernels; echo sinc_all_zeros >bad/op_impl/kernels");
  }

  // The backends are paths among the arguments.
  Result run_packages(const std::string& arguments, const std::string& environment = "") const {
    return shell(
        "unset ${!ASCEND_*}; lib=op_api/lib/libcust_opapi.so; ASCEND_HOME_PATH=cann "
        "PLANTED_SOC=Ascend910B3 " +
        environment + " opgauge run --format csv --out run --force " + small_ + " " + arguments);
  }

  Result run(const std::string& soc, const std::string& arguments,
             const std::string& environment = "") const {
    return shell("unset ${!ASCEND_*}; ASCEND_HOME_PATH=cann PLANTED_SOC=" + soc + " " +
                 environment + " opgauge run --backend ascend --format csv --out run --force " +
                 arguments);
  }
  json backend() const { return json::parse(read("run/run.json"))["backends"][0]; }
  std::string supplier(const char* symbol) const { return backend()["entry_points"][symbol]; }

  const std::string small_ = "--op sinc --shape 8 --mode check";
};

TEST_F(Ascend, SplitLibrariesWinOverTheOldOneAndVersionsAreRecorded) {
  stage_split();
  stage(
      "put opapi cann/lib64/libopapi.so; mkdir -p cann/share/info/ops_math;"
      "printf 'Version=9.0.1\\r\\n' >cann/share/info/ops_math/version.info");
  ASSERT_EQ(run("Ascend910B3", small_).status, 0);
  EXPECT_THAT(supplier("aclnnSinc"), EndsWith("cann/lib64/libopapi_math.so"));
  EXPECT_THAT(backend()["libraries"].dump(), Not(HasSubstr("libopapi.so")));
  EXPECT_EQ(backend()["versions"]["ops_math"], "9.0.1");
  EXPECT_EQ(backend()["device"]["name"], "Ascend910B3");
  EXPECT_EQ(backend()["contract"], "a2");
}

TEST_F(Ascend, AnOldInstallIsFoundInTheHomeFolder) {
  if (std::filesystem::exists("/usr/local/Ascend")) GTEST_SKIP() << "a real install comes first";
  stage(
      "lib=Ascend/ascend-toolkit/latest/lib64; put runtime $lib/libascendcl.so;"
      "put nnopbase $lib/libnnopbase.so; put opapi $lib/libopapi.so");
  ASSERT_EQ(run("Ascend910A", small_, "ASCEND_HOME_PATH= HOME=$PWD").status, 0);
  EXPECT_THAT(supplier("aclnnSinc"), EndsWith("latest/lib64/libopapi.so"));
}

TEST_F(Ascend, CustomPackagesComeFirst) {
  stage_split();
  stage(
      "for p in mine cann/opp/vendors/{a,b}; do put custom $p/op_api/lib/libcust_opapi.so; done;"
      "echo load_priority=b,a >cann/opp/vendors/config.ini");
  ASSERT_EQ(run("Ascend910B3", small_).status, 0);
  EXPECT_THAT(supplier("aclnnSinc"), HasSubstr("/vendors/b/"));
  EXPECT_THAT(supplier("aclnnLerps"), EndsWith("libopapi_math.so"));
  ASSERT_EQ(run("Ascend910B3", small_, "ASCEND_CUSTOM_OPP_PATH=gone:mine:").status, 0);
  EXPECT_THAT(supplier("aclnnSinc"), HasSubstr("/mine/"));
}

TEST_F(Ascend, APackageThatLinksTheBuiltInOperatorsHidesNoLaterOne) {
  stage_split();
  stage(
      "put custom first/op_api/lib/libcust_opapi.so; lib=second/op_api/lib;"
      "put custom_lerps $lib/libcust_opapi.so; put custom_part $lib/libcust_part.so");
  ASSERT_EQ(run("Ascend910B3", small_, "ASCEND_CUSTOM_OPP_PATH=first:second").status, 0);
  EXPECT_THAT(supplier("aclnnSinc"), EndsWith("first/op_api/lib/libcust_opapi.so"));
  EXPECT_THAT(supplier("aclnnLerps"), EndsWith("second/op_api/lib/libcust_opapi.so"));
  EXPECT_THAT(supplier("aclnnLtTensor"), EndsWith("libopapi_math.so"));
  ASSERT_EQ(run("Ascend910B3", small_, "ASCEND_CUSTOM_OPP_PATH=second:first").status, 0);
  EXPECT_THAT(supplier("aclnnSinc"), EndsWith("second/op_api/lib/libcust_part.so"));
}

TEST_F(Ascend, TwoBuildsOfAPackageEachRunTheirOwnDeviceCode) {
  stage_two_builds();
  for (const char* installed : {"", "ASCEND_CUSTOM_OPP_PATH=good", "ASCEND_CUSTOM_OPP_PATH=bad"}) {
    const Result result = run_packages("--backend good/$lib --backend bad/$lib", installed);
    EXPECT_THAT(result.table()["verdict"], ElementsAre("pass", "fail")) << result.err;
  }
  EXPECT_EQ(run_packages("--backend good/$lib --backend good/$lib").status, 0);
  stage("ln -s bad/op_api/lib/libcust_opapi.so new.so; ln -s bad/op_api/lib folder");
  EXPECT_THAT(run_packages("--backend ./new.so --backend folder/libcust_opapi.so",
                           "ASCEND_CUSTOM_OPP_PATH=good")
                  .table()["verdict"],
              ElementsAre("fail", "fail"));
}

TEST_F(Ascend, APackageWhoseDeviceCodeCannotBeFoundIsRefused) {
  stage_two_builds();
  stage("cp bad/op_api/lib/libcust_opapi.so .; cp -r bad 12:00");
  for (const auto& [path, message] :
       {std::pair{"./libcust_opapi.so", "another build's device code"},
        std::pair{"12:00/$lib", "a path with a colon"}}) {
    const Result result =
        run_packages(std::string("--backend ") + path, "ASCEND_CUSTOM_OPP_PATH=good");
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

TEST_F(Ascend, APackageThatBringsItsOwnRuntimeNeedsNoInstall) {
  if (std::filesystem::exists("/usr/local/Ascend")) GTEST_SKIP() << "there is a real install";
  stage(R"(install -D "$FAULTY" mine/op_api/lib/libcust_opapi.so)");
  EXPECT_EQ(run_packages("--backend mine/$lib", "ASCEND_HOME_PATH= HOME=$PWD").status, 0);
}

TEST_F(Ascend, APackageThatDoesNotLoadStopsTheRunOnlyIfItIsNamed) {
  stage_two_builds();
  stage("put custom_lerps broken/op_api/lib/libcust_opapi.so");
  const Result listed = run("Ascend910B3", small_, "ASCEND_CUSTOM_OPP_PATH=broken:good");
  EXPECT_EQ(listed.status, 0);
  EXPECT_THAT(listed.err, AllOf(HasSubstr("warning: cannot load"), HasSubstr("libcust_part.so")));
  EXPECT_THAT(supplier("aclnnSinc"), HasSubstr("/good/"));
  const Result named = run_packages("--backend broken/$lib");
  EXPECT_EQ(named.status, 3);
  EXPECT_THAT(named.err, HasSubstr("libcust_part.so"));

  stage("put custom_part broken/op_api/lib/libcust_part.so");
  EXPECT_EQ(run_packages("--backend broken/$lib --op lerps").status, 0);
}

TEST_F(Ascend, TheWorkerHasWhatTheAiCpuNeeds) {
  stage_split();
  const std::string sweep = small_ + " --dtype fp64";
  EXPECT_THAT(run("Ascend910B3", sweep).table()["verdict"], ElementsAre("pass"));
  EXPECT_THAT(run("Ascend910B3", sweep, "ASCEND_AICPU_PATH=elsewhere").table()["verdict"],
              ElementsAre("crash"));
}

// The lines are those of Slurm 22.05.
TEST_F(Ascend, ASlurmShardRunsOnTheCardThatItWasGiven) {
  stage_split();
  write("scontrol", R"(#!/bin/bash
      [[ $* == *" 7_1" ]] && echo "     Nodes=node1 CPU_IDs=0 Mem=0 GRES=$GRES")");
  const auto card_with = [&](const std::string& environment, const std::string& more = "") {
    return shell("unset ${!ASCEND_*}; chmod +x scontrol; rm -rf cards shard-1; " + environment +
                 R"( \
        PATH=$PWD:$PATH ASCEND_HOME_PATH=cann FAKE_CANN_CARD_LOG=cards SLURM_ARRAY_JOB_ID=7 \
        SLURM_ARRAY_TASK_ID=1 "$SOURCE/scripts/slurm/job.sh" opgauge "$PWD" "$PWD" shard 1 \
        --backend ascend )" +
                 small_ + more + " >&2 && sort -u cards | xargs")
        .out;
  };
  EXPECT_EQ(card_with("GRES='npu:1(IDX:5)' ASCEND_RT_VISIBLE_DEVICES=0,1"), "5\n");
  EXPECT_EQ(card_with("GRES='nic:1(IDX:0),npu:910b:3(IDX:2-3,6)'", " --device all"), "2 3 6\n");
  EXPECT_EQ(card_with("GRES='gpu:1(IDX:4)' SLURM_JOB_GPUS=4"), "4\n");
  EXPECT_EQ(card_with("GRES= ASCEND_RT_VISIBLE_DEVICES=3"), "3\n");
  EXPECT_EQ(card_with("GRES="), "0\n");
}

TEST_F(Ascend, WhatIsMissingGetsOneLine) {
  const auto expect_error = [&](const char* message, const std::string& environment = "") {
    const Result result = run("Ascend910B3", small_, environment);
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.err, AllOf(HasSubstr(message), HasSubstr("ASCEND_")));
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1);
  };
  expect_error("no lib64/libacl_rt.so or lib64/libascendcl.so in cann");
  stage("put runtime cann/lib64/libacl_rt.so");
  expect_error("no libopapi_math.so or libopapi.so in");
  stage_split();
  expect_error("aclrtSetDevice returned 207004", "FAKE_CANN_NO_CARD=1");
}

TEST_F(Ascend, AMissingEntryPointFailsOnlyWhereItIsPromised) {
  stage_split();
  stage("put custom cann/lib64/libopapi_math.so");
  const std::string sweep = "--op sinc,lt_tensor --shape 8 --mode check";
  EXPECT_THAT(run("Ascend910B3", sweep).table()["verdict"], ElementsAre("pass", "fail"));
  EXPECT_THAT(run("Ascend310P3", sweep).table()["verdict"], ElementsAre("pass", "skipped"));
}

TEST_F(Ascend, RefusingBf16IsASkipOnlyOnAFirstGenerationChip) {
  stage_split();
  const std::string sweep = small_ + " --dtype fp16,bf16";
  const Result old = run("Ascend910B", sweep, "PLANTED=refuses_bf16");
  EXPECT_EQ(old.status, 0);
  EXPECT_THAT(old.table()["reason"], ElementsAre("", StartsWith("this product has no bf16")));
  EXPECT_EQ(run("Ascend910B1", sweep, "PLANTED=refuses_bf16").status, 1);
  EXPECT_EQ(run("Ascend910B1", sweep + " --contract 910", "PLANTED=refuses_bf16").status, 0);
}

TEST_F(Ascend, ASaturatingChipIsJudgedAsSuch) {
  stage_split();
  const std::string sweep =
      "--op lerps,sinc,logspace --dtype fp16,fp32 --shape 48x48 --data special "
      "--set weight=2 --set base=10,1e9,-2 --mode check";
  EXPECT_EQ(run("Ascend910A", sweep, "PLANTED=saturates").status, 0);
  EXPECT_EQ(run("Ascend910B3", sweep, "PLANTED=saturates").status, 1);
  EXPECT_EQ(run("Ascend910A", sweep, "PLANTED=sinc_all_zeros").status, 1);
}

// On the fake device's simulated clock a kernel takes 7 us, and its launch 200.
TEST_F(Ascend, TimesHoldNoLaunchGapsWhetherOrNotExecutorsRepeat) {
  stage_split();
  for (const char* environment : {"", "FAKE_CANN_NOT_REPEATABLE=1"}) {
    for (const std::string cache : {"cold", "warm"}) {
      const Result result = run("Ascend910B3",
                                "--op inplace_lerps,sinc --shapes 0,33 --device 1 "
                                "--set rounds=2 --set budget=1ms --cache " +
                                    cache,
                                environment);
      EXPECT_EQ(result.status, 0) << result.out << result.err;
      EXPECT_THAT(result.table()["median_us"], ElementsAre("7", "7", "7", "7"));
      EXPECT_THAT(result.table()["p95_us"], Each("7"));
      EXPECT_THAT(result.table()["threads"], Each(""));
    }
  }
}

TEST_F(Ascend, ACardWithNoWorkingKernelFails) {
  stage_split();
  for (const char* soc : {"Ascend950PR_9579", "Ascend910_9391", "Ascend999"}) {
    const Result result =
        run(soc, "--op sinc,lerps --shapes 0,8 --mode check", "PLANTED=has_no_kernels");
    EXPECT_EQ(result.status, 1) << soc;
    EXPECT_THAT(result.table()["verdict"], ElementsAre("pass", "fail", "pass", "fail")) << soc;
  }
}

TEST_F(Ascend, TheVendorsLibraryMayExportWhatTheProductLacks) {
  stage_split();
  const std::string sweep = "--op lt_tensor,lerps --shape 8 --mode check";
  const Result lacking = run("Ascend310B1", sweep, "PLANTED=lerps_has_no_kernel");
  EXPECT_EQ(lacking.status, 0) << lacking.err;
  EXPECT_THAT(lacking.table()["verdict"], ElementsAre("pass", "skipped"));
  EXPECT_EQ(run("Ascend910B3", sweep, "PLANTED=lerps_has_no_kernel").status, 1);
  // A package of one's own has no such excuse.
  EXPECT_EQ(check_planted("lerps_has_no_kernel", "--op lt_tensor,lerps --shape 8",
                          "PLANTED_SOC=Ascend310B1")
                .status,
            1);
}

TEST_F(Ascend, ACaseAfterAFailedCallGetsAFreshWorker) {
  stage_split();
  const Result result = run(
      "Ascend910A", "--op sinc --shape 8 --dtype fp32,bf16,fp16 --set rounds=2 --set budget=1ms",
      "PLANTED=spoilt_by_a_refusal");
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_THAT(result.table()["median_us"], ElementsAre("7", "", "7"));
}

TEST_F(Ascend, AKernelMayWriteItsPadding) {
  stage_split();
  EXPECT_EQ(run("Ascend910A", small_, "PLANTED=overruns_by_a_block").status, 0);
  EXPECT_EQ(run("Ascend910A", small_, "PLANTED=overruns_past_a_block").status, 1);
}

TEST_F(Ascend, AKernelThatJumpsTheQueueFails) {
  stage_split();
  const std::string sweep = "--op sinc,inplace_lerps --shapes 8,2^18 --mode check";
  EXPECT_EQ(run("Ascend910B3", sweep).status, 0);
  EXPECT_THAT(run("Ascend910B3", sweep, "FAKE_CANN_WRONG_STREAM=1").table()["verdict"],
              Each("fail"));
}

// A miss sleeps for 200 ms.
TEST_F(Ascend, PhaseOneIsAlwaysTimedOnACacheHit) {
  stage_split();
  const Result result =
      run("Ascend910B3", "--op sinc --shapes 8,5000 --set rounds=3 --set budget=1ms",
          "FAKE_CANN_MISS_MS=50");
  EXPECT_EQ(result.status, 0);
  Table table = result.table();
  ASSERT_EQ(table["prepare_us"].size(), 2);
  for (const std::string& cell : table["prepare_us"]) EXPECT_LT(std::stod(cell), 50e3);
}

TEST_F(Ascend, PackagesLoadAtTheOpenAndTheFlushFollowsTheL2Size) {
  stage_split();
  const std::string sweep = "--op sinc --shape 8 --set rounds=1 --set budget=1ms";
  ASSERT_EQ(run("Ascend910B3", sweep, "FAKE_CANN_LOG=new FAKE_CANN_L2_BYTES=5000000").status, 0);
  EXPECT_THAT(read("new"),
              AllOf(StartsWith("packages loaded by aclnnInit\n"), HasSubstr("copy of 10000000\n"),
                    Not(HasSubstr("copy of 402653184\n"))));
  ASSERT_EQ(run("Ascend910B3", sweep, "FAKE_CANN_LOG=old").status, 0);
  EXPECT_THAT(read("old"), HasSubstr("copy of 402653184\n"));
}

TEST_F(Ascend, ChecksThatOnlyWePromiseAreNotTried) {
  stage_split();
  const Result result =
      run("Ascend910B3", "--op sinc --shape 2x3 --set 'misuse=null:self,data:self'");
  EXPECT_THAT(result.table()["verdict"], ElementsAre("pass", "skipped"));
}

TEST_F(Ascend, AcceptNeitherReadsADeviceAddressNorForgetsToWait) {
  stage_split();
  const Result result = shell(
      R"(echo 'require: {min_h2d_gbps: 1e-3, min_d2h_gbps: 1e-3, min_roof_gbps: 1e-3}' >order.yaml
      ASCEND_HOME_PATH=$PWD/cann ASCEND_RT_VISIBLE_DEVICES=0 \
      FAKE_CANN_FREE_LAUNCHES=1 FAKE_CANN_MEMORY=268435456 FAKE_CANN_L2_BYTES=1048576 \
          opgauge accept order.yaml --backend ascend --duration 1s --exclude '[!s]*' --out card \
          --format csv --columns stage,check,verdict | grep -E 'wrong|failed|stage,')");
  EXPECT_EQ(result.out,
            "stage,check,verdict\nmemory,wrong words,pass\ntransfers,wrong rounds,pass\n"
            "operators,failed cases,pass\nload,wrong elements,pass\n")
      << result.err;
}

}  // namespace
}  // namespace e2e
