#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "tensor/dtype.h"

namespace opgauge {

// A Tolerance is the rule that an output must meet. Only kCustom uses the four numbers.
struct Tolerance {
  enum class Profile { kFormula, kStrict, kNative, kTorch, kVendor1, kVendor2, kVendor3, kCustom };
  Profile profile = Profile::kFormula;
  double ulp = 0;
  double rtol = 0;
  double atol = 0;
  double ptol = 0;  // This share of the elements need not match.

  bool operator==(const Tolerance&) const = default;
};

// The golden model gives the bounds of these tolerances. Each allows all that the one before does.
inline constexpr std::array kGrades = {Tolerance::Profile::kStrict, Tolerance::Profile::kFormula,
                                       Tolerance::Profile::kNative};

inline bool is_a_grade(Tolerance::Profile profile) {
  return std::ranges::count(kGrades, profile) > 0;
}

// These bounds are derived from the formula's steps, and so follow the data.
inline bool is_derived(Tolerance::Profile profile) {
  return profile == Tolerance::Profile::kFormula || profile == Tolerance::Profile::kNative;
}

// The vendor's tools round the golden value to the output's type, which costs this many ULPs.
inline constexpr double kGoldenRounding = 0.5;

// The text is a profile's name, or a sum of terms such as ulp(2) or rtol(1e-3)+atol(1e-5).
Tolerance parse_tolerance(std::string_view text);
std::string format_tolerance(const Tolerance& tolerance);

// Limits state a tolerance in numbers. Only the tolerances in kGrades have none.
struct Limits {
  // An element matches when its error is at most ulp ULPs + rtol * |expected| + atol.
  double ulp = 0;
  double rtol = 0;
  double atol = 0;
  double stray_share = 0;            // This share of the elements need not match.
  std::optional<double> cap{};       // No error may pass both the cap and 32 ULPs.
  std::optional<double> max_mere{};  // The mean relative error must be below this.
};

inline constexpr double kCapUlps = 32;

// The vendor's relative error is error / (|expected| + this).
inline constexpr double kRelativeErrorFloor = 1e-7;

// The output must be floating or complex.
std::optional<Limits> limits_of(const Tolerance& tolerance, DType output);

}  // namespace opgauge
