#pragma once

#include <optional>
#include <vector>

#include "base/errors.h"
#include "formula/program.h"
#include "ops/case.h"

// These are the rules by which the dtypes of a case meet.
namespace opgauge {

// This gives the steps of the formula that the output needs, given what the case passes by value.
Program program_of(const Case& test_case, const Formula& formula, const Operand& output);

// A weak operand decides the dtype only when it is of a higher kind than the others.
enum class Weak { kNothing, kScalars, kScalarsAndRankZero };

// A condition, and an input that the formula does not read, keep their own dtypes.
bool is_promoted(const Operand& operand, const Program& program);

// The promoted operands are converted to this dtype. There is none if they do not combine.
std::optional<DType> common_dtype(const Case& test_case, const Program& program,
                                  Weak weak = Weak::kScalars);

// This gives the program its kinds, or throws FormulaError.
void assign_kinds(Program& program, const Case& test_case, DType common);

// An input or a scalar has this dtype when a sweep states only that of the first tensor.
DType usual_dtype(const Argument& argument, DType first, Number value);

// This is the dtype that the definition's rule gives to the output.
DType natural_dtype(const Case& test_case, const Operand& output);

// The formula can be evaluated in the dtypes of the case, whatever those of the outputs are.
bool fits_the_formula(const Case& test_case);

// This says why the formula does not apply to the dtypes, or its result does not fit an output.
OptionalError formula_mismatch(const Case& test_case);

// This says how the tensors differ in dtype. Only a definition with `promotes` allows that.
OptionalError mixed_dtypes(const Case& test_case);

}  // namespace opgauge
