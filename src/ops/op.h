#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/names.h"
#include "formula/formula.h"
#include "tensor/data_spec.h"
#include "tensor/dtype.h"

namespace opgauge {

// The role says how phase 1 takes an argument.
enum class Role : uint8_t {
  kInput,      // const aclTensor*
  kInPlace,    // aclTensor*, read and written
  kOutput,     // aclTensor*
  kScratch,    // aclTensor*, which the operator may use as it likes
  kScalar,     // const aclScalar*
  kScalars,    // const aclScalarList*
  kCount,      // int64_t, which is a size of the output
  kDtype,      // aclDataType
  kString,     // char*
  kInts,       // const aclIntArray*
  kBools,      // const aclBoolArray*
  kFloats,     // const aclFloatArray*
  kValue,      // bool, int8_t, float or another number, by value
  kDimension,  // A size that `shapes` names is not passed at all.
  kNone,       // A null pointer stands for an optional argument that is left out.
};
inline constexpr EnumNames<Role, 12> kRoleNames{
    "kind",
    {"tensor", "inout", "output", "scratch", "scalar", "scalars", "count", "dtype", "string",
     "ints", "bools", "floats"}};

// A list of tensors is this many arguments in a row, of which a case leaves the last ones out.
inline constexpr size_t kMostMembers = 16;

// A Literal is the value of an argument. A dtype has its name as the text, and its code as the
// number. An array or a string has the text that a case id gives it. A list of tensors has its
// length as the number.
struct Literal {
  Number number = 0;
  std::string text{};
  bool is_none = false;
  // Only a scalar may be complex.
  Number imag = 0;
};

// An Argument is one parameter of phase 1.
struct Argument {
  std::string name;
  Role role = Role::kInput;
  // A number is passed by value as this type.
  DType c_type = DType::kInt64;
  bool is_optional = false;
  Literal default_value{};
  // The battery also tries these values.
  std::vector<Literal> values{};

  DTypes dtypes{};
  // Without a list of its own, a tensor's dtype follows from that of the first tensor.
  bool has_own_dtypes = false;
  // A user has taken these out of the list, so a library may take them or refuse them.
  DTypes dropped_dtypes{};

  // An input is filled with this data by default. A domain is a range that the battery keeps to.
  std::optional<DataSpec> data{};
  std::optional<DataSpec> domain{};
  // A scalar is converted to the tensors' dtype, and takes no part in the promotion. A tensor is
  // converted to the output's dtype.
  bool is_converted = false;
  // The input holds one element.
  bool is_single = false;
  // The input does not broadcast from the right: its first axis lies along this axis of the first
  // tensor. The text is a number, or the name of an argument.
  std::string aligned_at{};
  // The input's rule under `shapes` gives only its default, and the formula decides what else fits.
  bool takes_any_shape = false;
  // The tensor is this member of a list. The first member has the list's name.
  std::string list{};
  size_t member = 0;

  // A definition calls every member of a list by the list's name.
  const std::string& declared_name() const { return list.empty() ? name : list; }
  bool is_read() const { return role == Role::kInput || role == Role::kInPlace; }
  bool is_written() const { return role == Role::kOutput || role == Role::kInPlace; }
  bool is_writable() const { return is_written() || role == Role::kScratch; }
  bool is_tensor() const { return role <= Role::kScratch; }
  bool has_dtype() const { return role <= Role::kScalars; }
  bool has_value() const { return !is_tensor() && role != Role::kCount && role < Role::kDimension; }
  bool is_array() const { return role == Role::kInts || role == Role::kBools || holds_reals(); }
  bool holds_reals() const { return role == Role::kFloats || role == Role::kScalars; }
  bool is_size() const { return role == Role::kCount || role == Role::kDimension; }
  bool starts_a_list() const { return !list.empty() && member == 0; }
  bool is_a_parameter() const { return role != Role::kDimension && member == 0; }
  bool is_number() const { return role == Role::kCount || role == Role::kValue; }
  bool is_shaped_freely() const { return !is_single && aligned_at.empty(); }
};

// A Rule gives a value for an argument, by an expression of shapes and of what is passed by value.
struct Rule {
  std::string argument;
  Formula formula;
};

// A backend must match the documented support of one product. That support is its contract.
enum class Product : uint8_t {
  kFull,
  kTorch,
  kTorchCuda,
  k910,
  kA2,
  kA3,
  k310P,
  k310B,
  k950,
  kUnknown
};
inline constexpr EnumNames<Product, 10> kContractNames{
    "contract",
    {"full", "torch", "torch-cuda", "910", "a2", "a3", "310p", "310b", "950", "loosest"}};

// This product has the operator, without the dtypes in `lacks`.
struct ProductSupport {
  Product product = Product::kUnknown;
  DTypes lacks{};
};

// Ascend answers the invalid calls that match the glob with the catch-all status 561103, against
// its own documentation. With `may_accept`, Ascend may also accept them.
struct StatusDeviation {
  std::string glob;
  bool may_accept = true;
};

// Some products are known to give values that are outside the formula's bound.
struct KnownDeviation {
  std::vector<Product> products{};
  // The operands are promoted to one of these dtypes. An empty list means any.
  DTypes dtypes{};
  // This gives the further error that an element may have. If it is infinite, anything passes.
  std::optional<Formula> error{};
  // The product rounds each step to the tensors' own type.
  bool is_native = false;
  std::string reason{};
  // This is the id of a case that shows the deviation.
  std::string example{};
};

// In a kernel's list of tensors, these stand for one with no use, and one that must be left out.
inline constexpr std::string_view kUnusedTensor = "_";
inline constexpr std::string_view kAbsentTensor = "none";

// The name of a TTK kernel stands for the operator, where the row meets the alias's conditions.
// docs/ttk-atk.md explains each field.
struct KernelAlias {
  std::string name;
  // These arguments are the kernel's tensors. An empty list is in the order of the signature.
  std::vector<std::string> inputs{};
  std::vector<std::string> outputs{};
  // The kernel lacks these tensors, so each is made like the input that it maps to.
  std::map<std::string, std::string> like{};
  // This maps the name of an attribute to the name of its argument.
  std::map<std::string, std::string> attributes{};
  std::map<std::string, std::string> when{};
  // An argument has this value unless the row gives another.
  std::map<std::string, std::string> set{};
  // The expressions below use these attributes and constant inputs, which have these defaults.
  std::map<std::string, Literal> reads{};
  std::optional<Formula> condition{};
  std::vector<Rule> computed{};
  // This maps a tensor to the attribute that says that its last two axes are swapped.
  std::map<std::string, std::string> transposed{};
  // The operator wants the channels of these tensors at axis 1, and a row may have them last.
  std::vector<std::string> channels{};
  // The kernel resembles the operator, but computes something else.
  std::string skip_reason{};
};

// A PythonFunction is a user's golden model, or a TTK plug-in that changes the inputs.
struct PythonFunction {
  // The style says how the function takes its arguments. docs/python.md explains each.
  enum class Style : uint8_t { kAclnn, kKernel, kKeywords };
  std::string file;
  // A member of a class reads CLASS.MEMBER.
  std::string name;
  Style style = Style::kKeywords;
  // A function of a TTK kernel takes the kernel's inputs and attributes.
  KernelAlias kernel{};
};
inline constexpr EnumNames<PythonFunction::Style, 2> kStyleNames{"plug-in level",
                                                                 {"aclnn", "kernel"}};

// The rule gives an output's dtype when a sweep states none. Under kFormula, the dtype is the
// promoted one, unless the formula gives another kind of value.
enum class ResultRule : uint8_t { kFormula, kSame, kPromoted, kFloating, kBool, kWide, kArgument };
inline constexpr EnumNames<ResultRule, 6> kResultNames{
    "result", {"formula", "same", "promoted", "floating", "bool", "wide"}};

// A family picks the hand-written rules in ops/family_rules.cpp, and any hand-written model.
// clang-format off
enum class Family : uint8_t {
  kNone, kLerp, kComparison, kSinc, kLogSpace, kLinspace, kArange, kRange,
};
// clang-format on
inline constexpr EnumNames<Family, 8> kFamilyNames{
    "family", {"none", "lerp", "comparison", "sinc", "logspace", "linspace", "arange", "range"}};

// The in-place form has these dtypes and this support, where they are not the operator's.
struct InPlaceForm {
  DTypes dtypes{};
  std::optional<std::vector<ProductSupport>> support{};
};

// An Op defines one entry point. It is plain data, so it can be read from a file and sent to a
// worker. docs/operators.md explains each field.
struct Op {
  std::string name;    // inplace_lerps
  std::string symbol;  // aclnnInplaceLerps
  std::vector<Argument> arguments{};
  // The first formula gives the exact value. The others are just as honest.
  std::vector<Formula> formulas{};
  // A golden model in Python judges in place of the formulas. TTK's plug-ins may have one for each
  // style.
  std::vector<PythonFunction> goldens{};
  std::vector<PythonFunction> input_functions{};
  Family family = Family::kNone;
  ResultRule result = ResultRule::kFormula;
  bool promotes = false;
  bool broadcasts = true;
  bool is_exact = false;
  bool needs_ties = false;
  bool is_deterministic = true;
  // Each output of an elementwise operator has the shape to which the inputs broadcast.
  bool is_elementwise = true;
  // These give default shapes, default values, and the condition on which an output is written.
  std::vector<Rule> shapes{};
  std::vector<Rule> defaults{};
  std::vector<Rule> written_if{};
  std::optional<Formula> flops{};
  std::optional<InPlaceForm> in_place{};
  std::vector<KernelAlias> kernels{};
  std::vector<ProductSupport> support{};
  std::vector<StatusDeviation> status_deviations{};
  std::vector<KnownDeviation> known_deviations{};

  uint64_t definition_hash = 0;
  // These files of the user's define or amend the operator.
  std::vector<std::string> files{};
  // These paths of --plugin have a function for the operator, and one may not suit it.
  std::vector<std::string> plugins{};
  bool has_unfit_plugin = false;
  bool is_shipped = false;
  // What a user's definition declares is promised on every backend.
  bool is_declared = false;

  // The keys `dtype`, `shape` and `layout` describe the argument at `first_tensor`. It is the input
  // called `self`, or else the first input, or else the first output.
  size_t first_tensor = 0;
  // The other_* columns describe the argument called `other`, or else the next input.
  std::optional<size_t> other_operand{};

  std::optional<size_t> find(std::string_view argument_name) const;
  bool is_listed_for(Product product) const {
    return std::ranges::count(support, product, &ProductSupport::product) > 0;
  }
  bool has_own_model() const { return !formulas.empty() || family != Family::kNone; }
  // Our own CPU and CUDA libraries have the tuned operators.
  bool is_tuned() const { return is_listed_for(Product::kFull); }
};

// This gives the first formula, and each other that computes the output in another way.
std::vector<const Formula*> formulas_for(const Op& op, const Argument& output);

const Rule* find_rule(const std::vector<Rule>& rules, const Argument& argument);

bool writes_a_list(const Op& op);

// A sweep may give a shape to an input, and to an output whose shape follows from nothing else.
bool takes_a_shape(const Op& op, size_t argument);

// One count is the number of elements in the output. Several are its sizes.
std::vector<size_t> counts_of(const Op& op);

// A dump holds one file for each input, whose `stem` is "input", and two for each output: "result"
// and "golden". The stem or the name is left out where the other is enough.
std::string dump_file(const Op& op, const Argument& argument, const std::string& stem);
// A dump also holds this config, which runs its case on its inputs.
inline constexpr const char* kDumpConfig = "case.yaml";

}  // namespace opgauge
