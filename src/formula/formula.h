#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"
#include "base/numbers.h"
#include "formula/primitive.h"
#include "tensor/dtype.h"
#include "tensor/layout.h"

// A formula says what an operator computes, in NumPy's spelling. See docs/formulas.md.
namespace opgauge {

inline constexpr size_t kMaxFormulaBytes = 8192;
inline constexpr size_t kMaxFormulaSteps = 500;
inline constexpr int kMaxFormulaDepth = 40;

// The offset counts bytes from the start of the formula's text.
class FormulaError : public ParseError {
 public:
  FormulaError(size_t at, const std::string& cause) : ParseError(cause), offset(at) {}
  size_t offset;
};

// The formula is sound, but does not fit the shapes or the axes of one case.
class ShapeError : public FormulaError {
 public:
  using FormulaError::FormulaError;
};

// A Step is one operation. Its operands and then its parameters are the indexes of earlier steps.
struct Step {
  Primitive primitive = Primitive::kConstant;
  std::array<size_t, 4> operands{};
  Number constant = 0;
  // Only a constant has its kind before the formula is bound to a case.
  Kind kind = Kind::kBool;
  std::string argument{};
  std::string text{};  // kIsText compares the argument with this text.
  size_t offset = 0;

  // A Program of whole tensors fills these in. The view has the shape of the result, and for a step
  // that rearranges, also the place of each element in the row-major operand. A last parameter that
  // is no axis is then in `constant` or `text`.
  View view{};
  std::vector<size_t> axes{};

  bool operator==(const Step&) const = default;
  std::span<const size_t> inputs() const { return {operands.data(), info_of(primitive).operands}; }
  std::span<const size_t> parameters() const {
    return std::span(operands).subspan(info_of(primitive).operands, info_of(primitive).parameters);
  }
};

struct Formula {
  std::string text{};
  std::vector<Step> steps{};
  // This gives the step that computes each output.
  std::map<std::string, size_t> results{};
  // These are the other names that the formula assigns, and that hide nothing.
  std::map<std::string, size_t> locals{};

  bool reads(std::string_view argument) const;
  bool is_elementwise() const;
};

// These are the names that a formula may use.
struct FormulaNames {
  std::vector<std::string> numbers{};
  std::vector<std::string> strings{};
  std::vector<std::string> optional{};
  std::vector<std::string> outputs{};
};

// A formula may continue an earlier one, and then knows the names that the earlier one assigns.
enum class Sequel : uint8_t {
  // An output that is not assigned again keeps its result. The name of an input is that input.
  kAlternative,
  // An output's name stands for its result, and a lone expression serves every output.
  kError,
};

// This throws FormulaError.
Formula parse_formula(const std::string& text, const FormulaNames& names,
                      const Formula* prefix = nullptr, Sequel sequel = Sequel::kError);

}  // namespace opgauge
