#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "backend/call_arguments.h"
#include "base/text.h"
#include "ops/cases.h"

namespace opgauge {
namespace {

// A tensor of this runtime is its address, and a scalar is the bits of its value.
Api handles_only_api() {
  Api api;
  api.aclCreateTensor = [](const int64_t*, uint64_t, aclDataType, const int64_t*, int64_t,
                           aclFormat, const int64_t*, uint64_t,
                           void* address) { return static_cast<aclTensor*>(address); };
  api.aclDestroyTensor = [](const aclTensor*) { return 0; };
  api.aclCreateScalar = [](void* value, aclDataType) { return *static_cast<aclScalar**>(value); };
  api.aclDestroyScalar = [](const aclScalar*) { return 0; };
  return api;
}

std::vector<Number> received_values;

template <class... Parameters>
aclnnStatus record_parameters(Parameters... parameters, uint64_t* size, aclOpExecutor** executor) {
  const auto as_number = []<class T>(T value) -> Number {
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<uintptr_t>(value);
    } else {
      return value;
    }
  };
  received_values = {as_number(parameters)...};
  *size = 77;
  *executor = reinterpret_cast<aclOpExecutor*>(size);
  return -161002;
}

// With the two results, this is 25 parameters. Both x86-64 and AArch64 run out of integer registers
// and of floating registers, so narrow values of both kinds also travel on the stack.
TEST(CallArguments, ReachAFunctionOfAnySignature) {
  const std::vector<std::pair<const char*, Number>> parameters = {
      {"tensor", 0x1000}, {"int8", -128},
      {"float", 0.1F},    {"bool", 1},
      {"double", 0.1},    {"int32", -2000000000},
      {"float", -3},      {"scalar", 42},
      {"double", 1e300},  {"uint64", 0x1p64L - 1},
      {"float", 5},       {"int64", -0x1p63L},
      {"double", 6},      {"float", 7},
      {"bool", 0},        {"double", 8},
      {"int8", -1},       {"float", 0x1p-149F},
      {"bool", 1},        {"double", -HUGE_VAL},
      {"uint8", 255},     {"float", 9.5},
      {"output", 0x2000}};
  using Tensor = aclTensor*;
  auto* function =
      record_parameters<Tensor, int8_t, float, bool, double, int32_t, float, aclScalar*, double,
                        uint64_t, float, int64_t, double, float, bool, double, int8_t, float, bool,
                        double, uint8_t, float, Tensor>;
  std::vector<std::string> definitions;
  std::vector<Number> expected;
  std::vector<void*> addresses;
  for (const auto& [kind, value] : parameters) {
    const bool is_tensor = expected.empty() || expected.size() + 1 == parameters.size();
    definitions.push_back(fmt::format("p{}: {}{}", expected.size(), kind,
                                      is_tensor ? "" : " = " + format_number(value)));
    expected.push_back(value);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): nothing reads these addresses.
    addresses.push_back(reinterpret_cast<void*>(addresses.empty() ? 0x1000 : 0x2000));
  }
  const Catalogue catalogue =
      catalogue_of(" Wide: {dtypes: int64, args: {" + join(definitions, ", ") + "}}");
  const Api api = handles_only_api();
  const CallArguments arguments(api, raw_arguments(case_from_id("wide/int64/8", Keys(catalogue))),
                                addresses);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  const CallArguments::Answer answer =
      arguments.pass_to(reinterpret_cast<void*>(function), &size, &executor);
  EXPECT_EQ(answer.status, -161002);
  EXPECT_EQ(received_values, expected);
  EXPECT_EQ(size, 77);
  EXPECT_EQ(static_cast<void*>(executor), &size);
}

}  // namespace
}  // namespace opgauge
