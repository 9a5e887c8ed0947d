#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "tensor/dtype.h"

namespace opgauge {

// The rule that an output is held to.
struct Tolerance {
  enum class Profile { kFormula, kStrict, kNative, kTorch, kVendor1, kVendor2, kVendor3, kCustom };
  Profile profile = Profile::kFormula;
  double ulp = 0;  // these four for kCustom only
  double rtol = 0;
  double atol = 0;
  double ptol = 0;  // the share of the elements that need not match

  bool operator==(const Tolerance&) const = default;
};

// The tolerances whose bounds come from the golden model. Each allows all that the one before does.
inline constexpr std::array kGrades = {Tolerance::Profile::kStrict, Tolerance::Profile::kFormula,
                                       Tolerance::Profile::kNative};

inline bool is_a_grade(Tolerance::Profile profile) {
  return std::ranges::count(kGrades, profile) > 0;
}

// In ULPs. The vendor's tools round the golden value to the output's type, and ours is exact.
inline constexpr double kGoldenRounding = 0.5;

// A profile's name, or a sum of terms such as ulp(2) or rtol(1e-3)+atol(1e-5)+ptol(0.001).
Tolerance parse_tolerance(std::string_view text);
std::string format_tolerance(const Tolerance& tolerance);

// A rule that is stated in numbers, where `strict`, `formula` and `native` come from the golden
// model.
struct Limits {
  // An element matches when its error is at most ulp ULPs + rtol * |expected| + atol.
  double ulp = 0;
  double rtol = 0;
  double atol = 0;
  double stray_share = 0;            // of the elements, which need not match
  std::optional<double> cap{};       // on every error, unless 32 ULPs are more
  std::optional<double> max_mere{};  // the mean relative error must be below it
};

inline constexpr double kCapUlps = 32;

// The vendor's relative error is error / (|expected| + this).
inline constexpr double kRelativeErrorFloor = 1e-7;

// For a floating or complex output.
std::optional<Limits> limits_of(const Tolerance& tolerance, DType output);

}  // namespace opgauge
