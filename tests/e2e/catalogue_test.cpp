// The shipped catalogue sweep catches each fault of tests/libraries/catalogue.cpp, and passes the
// same library without the fault. A filter only saves time; the cases are those that users run.
#include "e2e/tool.h"

namespace e2e {
namespace {

struct CatalogueFault {
  const char* name;
  const char* op;
  const char* cases;
  const char* reason;  // This is a regular expression.
};

// clang-format off
const std::vector<CatalogueFault> kCatalogueFaults = {
    {"log1p_cancels", "log1p", "fp32/48x48*", "gave 0 for [0-9.]+e-"},
    {"sigmoid_overflows", "sigmoid", "fp32/48x48*", "self=[0-9.]+ gave nan for 1 "},
    {"softplus_overflows", "softplus", "fp32/48x48*", "self=[0-9.]+ gave inf for [0-9]"},
    {"erf_absolute_bound", "erf", "fp32/48x48*", "gave 0 for [0-9.]+e-"},
    {"exp_fp32_constant", "exp", "fp64/47x49", "wrong values: "},
    {"fmod_through_fp32", "fmod_tensor", "int64/48x48*", "wrong values: "},
    {"power_by_logarithm", "pow_tensor_scalar", "fp32/48x48/exponent=2*", "self=-[0-9.]+ gave nan for [0-9]"},
    {"quotient_rounded", "floor_divide", "int32/48x48*", "wrong values: "},
    {"ties_away_from_zero", "round", "fp32/48x48*", "self=-?[0-9]+[.]5 gave"},
    {"maximum_drops_first_nan", "maximum", "fp32/48x48*", "self=nan other=[^ ]+ gave [^ ]+ for nan"},
    {"maximum_drops_second_nan", "maximum", "fp32/48x48*", "other=nan gave [^ ]+ for nan"},
    {"cast_loses_nan", "cast", "fp32/48x48/args.dtype=bf16*", "self=nan gave -?inf for nan"},
    {"subtracts_infinite_maximum", "log_add_exp", "fp32/48x48*", "self=-inf other=-inf gave nan for -inf"},
};
// clang-format on

class CatalogueFaults : public Tool, public testing::WithParamInterface<CatalogueFault> {
 protected:
  Result run_with(const std::string& fault) const {
    const std::string op = GetParam().op;
    return check("catalogue --backend \"$TEST_LIB/libcatalogue.so\" --op " + op + " --filter '" +
                     op + "/" + GetParam().cases + "'",
                 "PLANTED=" + fault);
  }
};

TEST_P(CatalogueFaults, AreCaughtWhileTheHonestFormPasses) {
  const Result honest = run_with("");
  EXPECT_EQ(honest.status, 0) << honest.err;
  EXPECT_THAT(honest.table()["verdict"], Each("pass"));

  const Result faulty = run_with(GetParam().name);
  EXPECT_EQ(faulty.status, 1) << faulty.err;
  EXPECT_THAT(faulty.table()["reason"],
              testing::Contains(testing::ContainsRegex(GetParam().reason)));
}

INSTANTIATE_TEST_SUITE_P(Planted, CatalogueFaults, testing::ValuesIn(kCatalogueFaults),
                         [](const auto& fault) { return fault.param.name; });

}  // namespace
}  // namespace e2e
