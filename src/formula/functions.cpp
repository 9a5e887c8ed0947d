#include "formula/functions.h"

#include <algorithm>
#include <array>

namespace opgauge {
namespace {

constexpr std::string_view kReduction = "a, axis=None, keepdims=False";
constexpr std::string_view kVariance = "a, axis=None, ddof=0, keepdims=False";
constexpr std::string_view kSearch = "a, axis=None, keepdims=False, tie='any'";

// clang-format off
constexpr auto kFunctions = std::to_array<Function>({
    {"_keep", "a, axis, keepdims", "a if keepdims else _squeeze(a, axis)"},
    {"sum", kReduction, "_keep(_sum(a, axis), axis, keepdims)"},
    {"prod", kReduction, "_keep(_prod(a, axis), axis, keepdims)"},
    {"amax", kReduction, "_keep(_max(a, axis), axis, keepdims)"},
    {"amin", kReduction, "_keep(_min(a, axis), axis, keepdims)"},
    {"max", kReduction, "amax(a, axis, keepdims)"},
    {"min", kReduction, "amin(a, axis, keepdims)"},
    {"all", kReduction, "sum(a == 0, axis, keepdims) == 0"},
    {"any", kReduction, "sum(a != 0, axis, keepdims) != 0"},
    {"nansum", kReduction, "sum(where(isnan(a), 0, a), axis, keepdims)"},
    {"mean", kReduction, "sum(_float(a), axis, keepdims) / size(a, axis)"},
    {"var", kVariance, "_keep(_var(a, axis), axis, keepdims) / maximum(size(a, axis) - ddof, 0)"},
    {"std", kVariance, "sqrt(var(a, axis, ddof, keepdims))"},
    {"median_low", kReduction, "_keep(_median(a, axis, False), axis, keepdims)"},
    {"nanmedian_low", kReduction, "_keep(_median(a, axis, True), axis, keepdims)"},
    {"argfind", "a, value, axis=None, keepdims=False, tie='any'",
     "_keep(_find(a, value, axis, tie), axis, keepdims)"},
    {"argmax", kSearch, "argfind(a, _max(a, axis), axis, keepdims, tie)"},
    {"argmin", kSearch, "argfind(a, _min(a, axis), axis, keepdims, tie)"},

    {"cumsum", "a, axis, exclusive=False", "_cumsum(a, axis, exclusive)"},
    {"cumprod", "a, axis, exclusive=False", "_cumprod(a, axis, exclusive)"},
    {"cummax", "a, axis", "_cummax(a, axis)"},
    {"cummin", "a, axis", "_cummin(a, axis)"},
    {"argcummax", "a, axis, tie='any'", "_find(a, _cummax(a, axis), axis, tie)"},
    {"argcummin", "a, axis, tie='any'", "_find(a, _cummin(a, axis), axis, tie)"},

    {"_shifted", "a, axis", "a - _max(a, axis)"},
    {"_normalized", "a, axis", "a / _sum(a, axis)"},
    {"_finite", "a", "where(isinf(a), 0, a)"},
    {"softmax", "a, axis=-1", "_normalized(exp(_shifted(a, axis)), axis)"},
    {"log_softmax", "a, axis=-1", "_shifted(a, axis) - log(_sum(exp(_shifted(a, axis)), axis))"},
    {"logsumexp", kReduction,
     "_keep(log(_sum(exp(a - _finite(_max(a, axis))), axis)) + _finite(_max(a, axis)), axis, keepdims)"},

    {"matmul", "a, b, cube_math_type=0", "_matmul(a, b, cube_math_type)"},
    {"outer", "a, b", "ravel(a)[:, None] * ravel(b)"},
    {"trace", "a", "sum(diagonal(a), -1)"},

    {"reshape", "a, *shape", "_reshape(a, shape)"},
    {"ravel", "a", "_reshape(a, a.size)"},
    {"transpose", "a, *axes=None", "_transpose(a, axes)"},
    {"permute", "a, *axes", "_transpose(a, axes)"},
    {"swapaxes", "a, axis1, axis2", "_swapaxes(a, axis1, axis2)"},
    {"squeeze", "a, axis=None", "_squeeze(a, axis)"},
    {"expand_dims", "a, axis", "_expand_dims(a, axis)"},
    {"flip", "a, axis=None", "_flip(a, axis)"},
    {"broadcast_to", "a, shape", "_broadcast_to(a, shape)"},
    {"diagonal", "a", "_diagonal(a)"},
    {"split", "a, sections, axis=0", "_split(a, sections, axis)"},

    {"size", "a, axis=None", "_size(a, axis)"},
    {"len", "a", "_len(a)"},
    {"range", "start, stop=None", "_range(0, start) if stop is None else _range(start, stop)"},
    {"maybe_round", "a", "_maybe_round(a)"},
});
// clang-format on

}  // namespace

std::span<const Function> keyword_functions() { return kFunctions; }

const Function* find_function(std::string_view name) {
  const auto* const found = std::ranges::find(kFunctions, name, &Function::name);
  return found == kFunctions.end() ? nullptr : found;
}

}  // namespace opgauge
