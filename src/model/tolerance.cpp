#include "model/tolerance.h"

#include <fmt/format.h>

#include "base/names.h"
#include "base/text.h"

namespace opgauge {
namespace {

using Profile = Tolerance::Profile;
constexpr EnumNames<Profile, 7> kProfiles{
    "tolerance", {"formula", "strict", "native", "torch", "vendor-v1", "vendor-v2", "vendor-v3"}};

enum class Term { kUlp, kRtol, kAtol, kPtol };
constexpr EnumNames<Term, 4> kTerms{"tolerance term", {"ulp", "rtol", "atol", "ptol"}};
constexpr std::array kTermFields = {&Tolerance::ulp, &Tolerance::rtol, &Tolerance::atol,
                                    &Tolerance::ptol};

// These numbers are published. The vendor has none for fp64, and its tools use those of fp32.
struct Published {
  double torch_rtol;
  double torch_atol;
  double threshold;  // This is version 1's T, and version 3's rtol and atol.
  double v2_rtol;
  double v2_atol;
  double v2_cap;
  double v3_cap;
};

Published published_for(DType dtype) {
  switch (part_of(dtype)) {
    case DType::kFp16:
      return {1e-3, 1e-5, 0x1p-10, 0x1p-9, 0x1p-9, 0.1, 0.1};
    case DType::kBf16:
      return {1.6e-2, 1e-5, 0x1p-7, 0x1p-6, 0x1p-6, 1, 0.1};
    case DType::kFp32:
      return {1.3e-6, 1e-5, 0x1p-13, 0x1p-10, 0x1p-16, 0.01, 0.01};
    default:
      return {1e-7, 1e-7, 0x1p-13, 0x1p-10, 0x1p-16, 0.01, 0.01};
  }
}

}  // namespace

Tolerance parse_tolerance(std::string_view text) {
  if (text.find_first_of("0123456789.") == 0)
    throw ParseError(quote(text) +
                     " is not a tolerance; write it as in ulp(2) or rtol(1e-3)+atol(1e-5)");
  if (text.find('(') == std::string_view::npos) return {kProfiles.parse(text)};
  Tolerance tolerance{Profile::kCustom};
  for (const std::string& term : split(text, "+")) {
    const CallSyntax call = parse_call(term);
    double& field = tolerance.*kTermFields.at(static_cast<size_t>(kTerms.parse(call.name)));
    const Number value = parse_number(call.arguments);
    if (!call.rest.empty() || field != 0 || !std::isfinite(value) || value < 0) {
      throw ParseError(
          "malformed tolerance " + quote(text) +
          "; it is a sum of ulp(N), rtol(X), atol(X) and ptol(X), each once, finite and not "
          "negative");
    }
    field = static_cast<double>(value);
  }
  if (tolerance.ptol >= 1) {
    throw ParseError(quote(text) + " would pass anything: ptol is a share, and must be below 1");
  }
  return tolerance;
}

std::string format_tolerance(const Tolerance& tolerance) {
  if (tolerance.profile != Profile::kCustom) return kProfiles[tolerance.profile];
  std::vector<std::string> terms;
  for (size_t i = 0; i < kTermFields.size(); ++i) {
    const double value = tolerance.*kTermFields[i];
    if (value != 0) terms.push_back(fmt::format("{}({})", kTerms.names[i], value));
  }
  return terms.empty() ? "ulp(0)" : join(terms, "+");
}

std::optional<Limits> limits_of(const Tolerance& tolerance, DType output) {
  const Published row = published_for(output);
  switch (tolerance.profile) {
    case Profile::kFormula:
    case Profile::kStrict:
    case Profile::kNative:
      break;
    case Profile::kTorch:
      return Limits{0, row.torch_rtol, row.torch_atol};
    case Profile::kVendor1: {
      const double max_mare = std::nextafter(10 * row.threshold, 0);
      // Among fp16's subnormals, the published bound is less than rounding alone can cost.
      const double atol =
          std::max(max_mare * kRelativeErrorFloor, format_of(output).rounding_error(0.0));
      return Limits{.rtol = max_mare, .atol = atol, .max_mere = row.threshold};
    }
    case Profile::kVendor2:
      return Limits{0, row.v2_rtol, row.v2_atol, 0.01, row.v2_cap};
    case Profile::kVendor3:
      return Limits{0, row.threshold, row.threshold, 0.01, row.v3_cap};
    case Profile::kCustom:
      return Limits{tolerance.ulp, tolerance.rtol, tolerance.atol, tolerance.ptol};
  }
  return std::nullopt;
}

}  // namespace opgauge
