// A library that the user names must be the one that is tested. These are in libraries/suppliers.
#include "e2e/tool.h"

namespace e2e {
namespace {

class Suppliers : public Tool {
 protected:
  // Standard error goes into `out` too.
  Result run(const std::string& kind, const std::string& arguments) const {
    return shell("cp \"$TEST_LIB/libsupplier_" + kind + ".so\" my.so; ln -sf my.so link.so; " +
                 "opgauge run --backend ./link.so --mode check --shape 8 --out none " + arguments +
                 " 2>&1");
  }
};

struct Misnaming {
  const char* kind;
  const char* hint;
};

class MisnamedSinc : public Suppliers, public testing::WithParamInterface<Misnaming> {};

TEST_P(MisnamedSinc, FailsTheRunWithAHintEvenBesideASoundOperator) {
  for (const char* ops : {"--op sinc", "--op sinc,le_tensor"}) {
    const Result result = run(GetParam().kind, ops);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.out, AllOf(HasSubstr(GetParam().hint), HasSubstr("--allow-linked-ops")));
  }
  EXPECT_EQ(run(GetParam().kind, "--op le_tensor,lt_tensor").status, 0) << "no Sinc ran";
}

INSTANTIATE_TEST_SUITE_P(
    Kinds, MisnamedSinc,
    testing::Values(Misnaming{"mangled",
                              "its aclnnSinc has a C++-mangled name, and needs extern \"C\""},
                    Misnaming{"scoped", "its aclnnSinc has a C++-mangled name"},
                    Misnaming{"half_mangled", "its aclnnSinc has a C++-mangled name"},
                    Misnaming{"hidden", "its aclnnSinc is not exported"},
                    Misnaming{"misspelt", "'aclnnSync', which may be aclnnSinc misspelt"},
                    Misnaming{"misspelt_mangled", "'aclnnSnic', which may be aclnnSinc misspelt"},
                    Misnaming{"wrong_first_ending", "'aclnnSincGetWorkspace', which may be"},
                    Misnaming{"wrong_second_ending", "'aclnnSincRun', which may be"}),
    [](const auto& test) { return test.param.kind; });

TEST_F(Suppliers, AnHonestLibraryPassesAndTheSummarySaysWhoSuppliedWhat) {
  const Result result = run("honest", "--op all");
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_THAT(result.out, testing::ContainsRegex("aclnnLeTensor, aclnnSinc from [^;]*/my.so"));
  EXPECT_THAT(result.out, testing::ContainsRegex("30 entry points from [^;]*/libaclnn_cpu.so"));
}

TEST_F(Suppliers, ShardsAreJudgedAsTheWholeRunIs) {
  for (const std::string shard : {"1/2", "2/2"}) {
    EXPECT_EQ(run("honest", "--op sinc,lerps --shard " + shard).status, 0) << shard;
    EXPECT_EQ(run("honest", "--op lerp,lerps --shard " + shard).status, 1) << shard;
  }
}

TEST_F(Suppliers, AnEmptyTensorIsNotEnough) {
  const Result result = shell(
      "opgauge run --backend \"$TEST_LIB/libsupplier_honest.so\" --out none "
      "--mode check --case sinc/fp32/0 --case lerps/fp32/8");
  EXPECT_THAT(result.out, HasSubstr("supplied none of the entry points that ran"));
}

TEST_F(Suppliers, AMisnamedOperatorIsReportedThoughItMetOnlyAnEmptyTensor) {
  const Result result = shell(
      "opgauge run --backend \"$TEST_LIB/libsupplier_mangled.so\" --out none "
      "--mode check --case sinc/fp32/0 --case le_tensor/fp32/8");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("its aclnnSinc has a C++-mangled name"));
}

TEST_F(Suppliers, OnePhaseOfItsOwnIsEnough) {
  EXPECT_EQ(run("first_phase_only", "--op sinc").status, 0);
  EXPECT_EQ(check("--backend \"$TEST_LIB/libslowed.so\" --op all --shape 8").status, 0);
}

TEST_F(Suppliers, ALibraryThatOnlyGathersOthersMustSaySo) {
  const Result result = run("gathering", "--op sinc");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out,
              testing::ContainsRegex("my.so supplied none of the entry points that ran: "
                                     "the run took aclnnSinc from [^;]*/libaclnn_cpu.so"));
  EXPECT_EQ(run("gathering", "--op sinc --allow-linked-ops").status, 0);
}

TEST_F(Suppliers, AnotherOperatorIsNoMisspelling) {
  const Result beside = run("other_operators", "--op tuned");
  EXPECT_EQ(beside.status, 0) << beside.out;
  const Result alone = run("other_operators", "--op sinc");
  EXPECT_EQ(alone.status, 1);
  EXPECT_THAT(alone.out, AllOf(HasSubstr("supplied none"), Not(HasSubstr("misspelt"))));
}

TEST_F(Suppliers, ALibraryThatLacksTheEntryPointGetsTheHintToo) {
  const Result result = shell(R"(put() { install -D "$TEST_LIB/lib$1.so" "$2"; }
      put fake_runtime cann/lib64/libacl_rt.so; put fake_nnopbase cann/lib64/libnnopbase.so
      put supplier_alone mine/op_api/lib/libcust_opapi.so
      ASCEND_HOME_PATH=cann opgauge run --backend mine/op_api/lib/libcust_opapi.so --op sinc \
          --shapes 8,9 --mode check --format csv --out none)");
  EXPECT_THAT(result.table()["reason"],
              AllOf(testing::SizeIs(2), Each(AllOf(HasSubstr("the library lacks aclnnSinc"),
                                                   HasSubstr("its aclnnSinc has a C++-mangled")))));
}

}  // namespace
}  // namespace e2e
