// `opgauge accept` on the mock cards of libraries/card.
#include "e2e/tool.h"

namespace e2e {
namespace {

// The sweep is cut down to Mm. A busy machine can slow a copy, so the order asks little of copies.
constexpr const char* kAcceptPreamble = R"sh(
    export STEADY_CLOCK=1
    printf 'min_%s_gbps: 0.001\n' h2d d2h roof >easy.yaml
    accept() { opgauge accept --backend "$TEST_LIB/libcard.so" --exclude '[!m]*' "$@"; }
)sh";

class Accept : public Tool {
 protected:
  Result run_script(const std::string& script) const { return shell(kAcceptPreamble + script); }
  std::string certificate() const { return read("out/certificate.csv"); }
};

struct CardFault {
  const char* name;
  // The certificate has a row that matches this.
  const char* row;
  const char* environment = "";
  const char* duration = "0.1s";
};

// clang-format off
const std::vector<CardFault> kCardFaults = {
    {"dead", ",1,inventory,the stage,fail,.*aclrtSetDevice returned 500004", "CARDS=2"},
    {"other_model", ",2,inventory,model,fail,,Mock <i>Lite", "CARDS=3"},
    {"half_memory", ",1,inventory,memory,fail,,0.0625,GiB", "CARDS=2"},
    {"lost_core", ",1,inventory,cores,fail,,23", "CARDS=2"},
    {"old_firmware", ",1,inventory,versions,fail,.*firmware is 7.0", "CARDS=2"},

    {"bit_stuck_at_1", ",memory,wrong words,fail,.*offset 0x4000000 .64.0 MiB.*wrong too"},
    {"high_bit_stuck_at_0", ",memory,wrong words,fail,.*offset 0x7800005 "},
    {"bit_flips_once", ",memory,wrong words,fail,0,1,.*offset 0x7800005 "},
    {"two_bytes_are_one", ",memory,wrong words,fail,.*offset 0x4000000 "},
    {"refuses_memory", ",memory,allocated,fail,at least 90,78.1.*no more could be allocated"},
    {"occupied", ",memory,free,not run,at least 80,75,"},
    {"no_memory_info", ",memory,the stage,not run,.*aclrtGetMemInfo"},

    {"slow_upload", ",transfers,to the card,fail,at least 1,0\\."},
    {"slow_download", ",transfers,from the card,fail,at least 1,0\\."},
    {"slow_copy", ",transfers,within the card,fail,at least 1,0\\."},
    {"link_collapses", ",transfers,to the card,fail,at least 1,0\\."},
    {"link_slows_when_warm", ",transfers,to the card .warm.,fail,", "", "1s"},
    {"loses_one_copy", ",transfers,wrong rounds,fail,0,1,.*within the card and back"},
    {"link_corrupts_once", ",transfers,wrong rounds,fail,0,1,.*offset 0x"},
    {"copy_corrupts_once", ",transfers,wrong rounds,fail,0,1,.*within the card and back: offset 0x"},
    {"download_does_nothing", ",transfers,wrong rounds,fail,0,20,"},

    {"wrong_last_row", ",operators,mm/fp32/[^,]*,fail,.*wrong values.*opgauge run --case"},

    {"one_wrong_product", ",load,wrong products,fail,0,1,.*on the card.*near element 12345", "", "1s"},
    {"loses_one_launch", ",load,wrong products,fail,0,65[0-9]{3},", "", "1s"},
    {"comparison_stops", ",load,the stage,fail,.*comparison missed a bit", "", "1s"},
    {"supply_sags", ",1,load,wrong products,fail,", "CARDS=2 SHARED_SUPPLY=1", "2s"},
    {"throttles", ",load,product fall,fail,at most 20,90,", "THROTTLE_SECONDS=1.5", "4s"},
    {"freezes_once", ",load,product slow time,fail,at most 1,", "", "1s"},
    {"refuses_the_load", ",load,the stage,not run,.*has aclnnMm, but refused it"},
    {"stalls", ",load,busy,not run,at least 90,"},
    {"clock_runs_fast", ",load,the stage,fail,.*an impossible time", "", "1s"},
    {"dies_under_load", ",1,load,the stage,fail,.*signal 11", "CARDS=2", "1s"},

    {"slow_kernels", ",1,peers,product rate,fail,at least 91,20,", "CARDS=2"},
    {"adds_in_another_order", ",2,peers,cases with other bits,fail,.*the first is mm/", "CARDS=3"}};
// clang-format on

class FaultyCard : public Accept, public testing::WithParamInterface<CardFault> {};

TEST_P(FaultyCard, IsNotAccepted) {
  const CardFault& fault = GetParam();
  const Result result = run_script(std::string(fault.environment) + " PLANTED=" + fault.name +
                                   " accept --out out --duration " + fault.duration);
  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_EQ(shell(std::string("grep -cE '") + fault.row + "' out/certificate.csv").out, "1\n")
      << certificate();
  if (!std::string_view(fault.environment).starts_with("CARDS")) return;
  // The other cards go on, and are not blamed.
  EXPECT_THAT(certificate(), AllOf(HasSubstr(",0,load,wrong products,pass,"),
                                   Not(HasSubstr(",0,peers,cases with other bits,fail"))));
}

INSTANTIATE_TEST_SUITE_P(Fault, FaultyCard, testing::ValuesIn(kCardFaults),
                         [](const auto& test) { return test.param.name; });

// Without a comparison on the card, no share of busy time is asked.
TEST_F(Accept, ASoundCardIsAcceptedAndItsOrderIsKept) {
  const Result result = run_script(R"sh(
      cat easy.yaml - >order.yaml <<'END'
name: PO <b>4711</b>
require: {soc: [Other, Mock 1*], devices: 1, memory: 100MiB, cores: 24, min_tflops: 3, max_skips: 3}
command: ls out/*.txt; echo "it's warm" >&2
END
      NO_INT32_COMPARISON=1 PLANTED=paced_until_warm accept order.yaml --duration 2s --out out)sh");
  ASSERT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, HasSubstr("accepted: 1 of 1 card passed, on 1 host"));
  EXPECT_THAT(result.err, AllOf(HasSubstr("memory: 1 card"), HasSubstr("load: 1 card for 2 s")));
  EXPECT_THAT(certificate(), AllOf(HasSubstr(",load,product rate,pass,at least 3,3.355,TFLOP/s"),
                                   HasSubstr("were compared on the host"),
                                   HasSubstr(",uuid,noted,,a0a0a0a0-a0a0-a0a0-a0a0-a0a0a0a0a000,"),
                                   HasSubstr(",pci address,noted,,0000:3d:00.0,")));
  EXPECT_EQ(read("out/before-load.txt"), "out/before-load.txt\nit's warm\n");
  EXPECT_THAT(read("out/after-load.txt"), StartsWith("out/after-load.txt\n"));
  EXPECT_THAT(read("out/junit.xml"), HasSubstr(R"(failures="0" errors="0">)"));
  EXPECT_THAT(read("out/certificate.html"),
              AllOf(HasSubstr("PO &lt;b&gt;4711"), HasSubstr(">Accepted<"), HasSubstr("<svg"),
                    HasSubstr("A full load: "), HasSubstr("Peers: there was no other card"),
                    HasSubstr("--exclude left these cases out"), Not(HasSubstr("<script")),
                    HasSubstr(shell("sha256sum order.yaml").out.substr(0, 64))));
}

TEST_F(Accept, TheHostComparesWhereTheCardCannot) {
  run_script("NO_INT32_COMPARISON=1 PLANTED=one_wrong_product accept --duration 1s --out out");
  EXPECT_THAT(certificate(),
              testing::ContainsRegex("products,fail,0,1,.*on the host.*element 12345"));
}

TEST_F(Accept, EachKeyOfAnOrderCanReject) {
  const Result result = run_script(R"sh(
      echo 'require: {soc: Ascend*, devices: 2, memory: 1GiB, cores: 25, max_skips: 0,
          min_h2d_gbps: 1e6, min_d2h_gbps: 1e6, min_roof_gbps: 1e6, min_gbps: 1e6, min_tflops: 4,
          max_median_us: 9, command: exit 7}' >order.yaml
      accept order.yaml --duration 0.1s --format csv --columns check,verdict |
          grep -E ',fail|txt' | grep -vE 'warm|slow time' | paste -s)sh");
  EXPECT_EQ(result.out,
            "cards,fail\tbefore-load.txt,not run\tafter-load.txt,not run\tmodel,fail\tmemory,fail\t"
            "cores,fail\tto the card,fail\tfrom the card,fail\twithin the card,fail\t"
            "skipped cases,fail\tproduct rate,fail\tproduct time,fail\telementwise rate,fail\t"
            "elementwise time,fail\n");
  EXPECT_EQ(shell("ls reports/accept-*/certificate.html").status, 0);
}

TEST_F(Accept, AnotherProgramOnTheCardDoesNotShrinkTheMemoryTest) {
  run_script("PLANTED=neighbour_allocates accept --duration 0.1s --out out");
  EXPECT_THAT(certificate(), testing::ContainsRegex(",memory,allocated,pass,.*% of free,"));
}

TEST_F(Accept, ADeadFirstCardDoesNotHideTheOthers) {
  run_script("CARDS=2 FAULTY_CARD=0 PLANTED=dead accept --duration 0.1s --out out");
  EXPECT_THAT(certificate(), AllOf(HasSubstr(",0,memory,the stage,not run,"),
                                   HasSubstr(",1,load,wrong products,pass,")));
}

TEST_F(Accept, AStoppedTestKeepsItsFinishedStages) {
  for (const std::string signal : {"INT", "KILL"}) {
    const Result result = run_script(R"sh(set -m; rm -rf out log
        opgauge accept --backend "$TEST_LIB/libcard.so" --exclude '[!m]*' --duration 1h --out out 2>log &
        until grep -qs ' load: ' log; do sleep 0.05; done
        kill -)sh" + signal + " $!; wait $!; echo $?; opgauge fleet out --quiet >/dev/null");
    EXPECT_THAT(result.out, testing::EndsWith(signal == "INT" ? "130\n" : "137\n"));
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(certificate(), AllOf(HasSubstr(",memory,wrong words,pass,"),
                                     HasSubstr(",operators,failed cases,pass,"),
                                     HasSubstr(",load,the stage,not run,")));
    EXPECT_THAT(read("out/junit.xml"), HasSubstr(R"(<error type="not run")"));
  }
}

TEST_F(Accept, ATerminalShowsTheStageAndTheTimeLeft) {
  const Result result = run_script(
      R"(export -f accept; SHELL=$BASH script -qc "accept --duration 1s --out out" /dev/null)");
  EXPECT_THAT(result.out, testing::ContainsRegex("\\[5/6\\] load [0-9]+%  0:0[0-9] left"));
}

TEST_F(Accept, NoFileIsLostAndNoOldCertificateOutlivesAFailure) {
  ASSERT_EQ(shell("cp -r \"$SOURCE/tests/fixtures/run-v2\" run; mkdir out").status, 0);
  EXPECT_THAT(run_script("accept --out run --force").err, HasSubstr("holds a run"));
  write("out/certificate.html", "Accepted");
  write("out/notes.txt", "mine");
  EXPECT_THAT(run_script("accept --out out").err, HasSubstr("certificate.html exists"));
  EXPECT_EQ(shell("opgauge accept --backend ./no.so --out out --force").status, 3);
  EXPECT_EQ(read("out/certificate.html"), "Accepted");
  EXPECT_EQ(shell("touch no.so; opgauge accept --backend ./no.so --out out --force").status, 3);
  EXPECT_EQ(shell("ls out").out, "notes.txt\n");
}

TEST_F(Accept, BadInputIsRefusedBeforeAnyWork) {
  for (const auto& [order, message] : std::vector<std::pair<std::string, std::string>>{
           {"require: {min_tflop: 3}", "order.yaml:1: unknown key 'min_tflop'; did you mean"},
           {"devices: 8\nrequire:\n  devices: 4", "order.yaml:3: 'devices' is given twice"},
           {"require: {min_gbps: 1,500}", "order.yaml:1: unknown key '500'"},
           {"require:\n  cores:", "order.yaml:2: 'cores' has no value"},
           {"min_h2d_gbps: 0", "is not a positive number"},
           {"memory: 64", "order.yaml:1: '64' is not"},
           {"sweeps: [{op: sinc}]", "an order has no sweeps"},
           {"# nothing", "the order asks for nothing"}}) {
    write("order.yaml", order);
    const Result result = run_script("accept order.yaml --out out");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  EXPECT_THAT(shell("opgauge accept --out out").err, HasSubstr("name one backend"));
  EXPECT_EQ(run_script("accept --columns colour --out out").status, 2);
  EXPECT_EQ(run_script("accept easy.yaml easy.yaml --out out").status, 2);
  EXPECT_FALSE(exists("out"));
}

// The fixture is a host of two sound mock cards, whose order asks for two hosts.
constexpr const char* kTwoHosts = R"sh(
    cp -r "$SOURCE/tests/fixtures/acceptance-v1" one; mkdir two
    second() { sed -e 's/host-1/host-2/; s/a0a0a0a0-/b0b0b0b0-/' -e "$1" one/acceptance.json >two/acceptance.json; }
)sh";

TEST_F(Accept, FleetJoinsHostsIntoOneCertificate) {
  const Result result =
      shell(std::string(kTwoHosts) + "second ''; opgauge fleet one two --out out");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(read("out/certificate.html"), HasSubstr("4 of 4 cards passed, on 2 hosts"));
  EXPECT_THAT(shell("opgauge fleet one").out, HasSubstr("hosts: 1, where at least 2 is required"));
  EXPECT_THAT(shell("opgauge fleet one two one/").err, HasSubstr("the same test as one"));
  EXPECT_THAT(shell("mkdir three; opgauge fleet one two three").out, HasSubstr("incomplete: "));
  EXPECT_EQ(shell("opgauge fleet one \"$SOURCE/tests/fixtures/run-v2\"").status, 2);
}

TEST_F(Accept, FleetFindsWhatOnlyOtherHostsShow) {
  for (const auto& [edit, message] : std::vector<std::pair<std::string, std::string>>{
           {R"(s/"7.1"/"7.2"/)", "host-2 card 0: inventory, versions: mixed"},
           {"s/b0b0b0b0-/a0a0a0a0-/", "one card is counted twice"},
           {R"(s/"mean_us": /&1/; s/"median_us": /&1/)", "host-2 card 1: peers, product rate"},
           {R"(s/"path": "order.yaml/"path": "/)", "only other hosts had one"},
           {R"(s/"load_seconds": /&36/)", "'load' lacks a part"},
           {"/wrong_words/d", "'wrong_words' is missing"},
           {R"(s/format_version": 1/format_version": 9/)", "format version 9"}}) {
    const Result result = shell("rm -rf one two;" + std::string(kTwoHosts) + "second '" + edit +
                                "'; opgauge fleet one two 2>&1");
    EXPECT_NE(result.status, 0);
    EXPECT_THAT(result.out, HasSubstr(message));
  }
}

}  // namespace
}  // namespace e2e
