#include "ops/definition.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/hash.h"
#include "base/text.h"
#include "formula/tokens.h"
#include "ops/contract.h"
#include "ops/family_rules.h"
#include "ops/other_values.h"
#include "ops/promotion.h"

namespace opgauge {
namespace {

constexpr std::string_view kSymbolPrefix = "aclnn";

// The hash covers the values with their aliases expanded, so comments and spacing do not count.
uint64_t hash_node(uint64_t hash, const Node& node) {
  hash = hash_text(random_word(hash, node.items.size()), node.text);
  for (const Node& item : node.items) hash = hash_node(hash, item);
  return hash;
}

std::string snake_case(std::string_view name) {
  std::string snake;
  for (const unsigned char c : name) {
    if (std::isupper(c) != 0 && !snake.empty() && snake.back() != '_') snake += '_';
    snake += lower(static_cast<char>(c));
  }
  return snake;
}

bool parse_flag(const std::string& text) {
  const std::string word = lower(text);
  if (word == "true" || word == "yes") return true;
  if (word == "false" || word == "no") return false;
  throw ParseError("expected true or false, but found " + quote(text));
}

FormulaNames names_in(const Op& op) {
  FormulaNames names;
  for (const Argument& argument : op.arguments) {
    if (argument.is_read() || argument.is_number() || argument.role == Role::kScalar)
      names.numbers.push_back(argument.name);
    if (argument.role == Role::kString || argument.role == Role::kDtype)
      names.strings.push_back(argument.name);
    if (argument.is_optional) names.optional.push_back(argument.name);
    if (argument.is_written()) names.outputs.push_back(argument.name);
  }
  return names;
}

// Every operand of this case has its usual dtype and its default value.
Case usual_case(const Op& op, DType dtype) {
  Case test_case{&op};
  for (const Argument& argument : op.arguments) {
    const Literal& value = argument.default_value;
    test_case.operands.push_back({.argument = value.is_none ? &no_argument() : &argument,
                                  .dtype = usual_dtype(argument, dtype, value.number),
                                  .value = value.number,
                                  .text = value.text});
  }
  return test_case;
}

class DefinitionReader {
 public:
  DefinitionReader(const DefinitionFile& file, const MapEntry& definition)
      : file_(file), definition_(definition), keys_(file, *definition.value) {}

  Op read(const Op* known) && {
    read_signature(known);
    keys_.take("family", [&](const MapEntry& entry) { read_family(entry); });
    keys_.take("result", [&](const MapEntry& entry) { read_result(entry); });
    take_flag("promotes", op_.promotes);
    take_flag("broadcasts", op_.broadcasts);
    take_flag("exact", op_.is_exact);
    take_flag("ties", op_.needs_ties);
    read_argument_details(file_, keys_, op_);
    keys_.take("formula", [&](const MapEntry& entry) {
      op_.formulas = {read_formula(entry)};
      in_formula(entry, [&] { check_branches(); });
    });
    keys_.take("also", [&](const MapEntry& list) {
      if (op_.formulas.empty()) throw ParseError("'also' needs a 'formula'");
      for (const MapEntry& item : file_.items(list)) op_.formulas.push_back(read_formula(item));
    });
    add_natural_dtypes();
    keys_.take("kernels", [&](const MapEntry& list) {
      for (const MapEntry& item : file_.items(list)) op_.kernels.push_back(read_kernel(item));
    });
    read_contracts();
    keys_.take("in_place", [&](const MapEntry& entry) { read_in_place(entry); });
    keys_.reject_the_rest();
    for (const MapEntry& entry : file_.entries(*definition_.value)) {
      if (!is_remark(entry.key))
        op_.definition_hash += hash_node(hash_text(0, entry.key), *entry.value);
    }
    return std::move(op_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(definition_.place, cause);
  }

  void take_flag(const char* key, bool& flag) {
    keys_.take(key, [&](const MapEntry& entry) { flag = file_.parse(entry, parse_flag); });
  }

  void read_signature(const Op* known) {
    const MapEntry* args = keys_.find("args");
    const MapEntry* dtypes = keys_.find("dtypes");
    const std::string& key = definition_.key;
    if (args == nullptr) {
      if (known == nullptr) fail(quote(key) + " is not a known operator, so it needs 'args'");
      op_ = *known;
      if (dtypes != nullptr) file_.at(*dtypes->value, [&] { narrow_dtypes(file_, *dtypes, op_); });
      return;
    }
    const std::string stem = key.substr(key.starts_with(kSymbolPrefix) ? kSymbolPrefix.size() : 0);
    if (!is_identifier(stem)) fail(quote(key) + " is not a name in C, as SoftClip is");
    op_ = {snake_case(stem), std::string(kSymbolPrefix) + stem};
    keys_.take("name", [&](const MapEntry& entry) {
      op_.name = DefinitionFile::text_of(entry);
      if (!is_identifier(op_.name)) throw ParseError("a name has letters, digits and underscores");
    });
    if (is_same_name(op_.name, "all") || is_same_name(op_.name, "tuned"))
      fail(quote(op_.name) + " means many operators in a sweep; give this one another 'name'");
    read_arguments(file_, *args, op_);
    if (dtypes == nullptr) fail(key + " needs 'dtypes'");
    read_dtypes(file_, *dtypes, op_);
  }

  void read_family(const MapEntry& entry) {
    op_.family = kFamilyNames.parse(DefinitionFile::text_of(entry));
    std::vector<std::string> names(op_.arguments.size());
    std::ranges::transform(op_.arguments, names.begin(), &Argument::name);
    const char* wanted = rules_of(op_.family).arguments;
    if (wanted != nullptr && join(names, " ") != wanted)
      throw ParseError("the arguments of this family must be " + quote(wanted));
  }

  void read_result(const MapEntry& entry) {
    const std::string text = DefinitionFile::text_of(entry);
    const auto argument = std::ranges::find(op_.arguments, Role::kDtype, &Argument::role);
    const bool names_it = argument != op_.arguments.end() && argument->name == text;
    op_.result = names_it ? ResultRule::kArgument : kResultNames.parse(text);
    op_.promotes |= op_.result == ResultRule::kPromoted;
  }

  // The formula of a deviation continues the operator's, and concerns only its own dtypes.
  Formula read_formula(const MapEntry& entry, const KnownDeviation* deviation = nullptr) const {
    require_decoded(*entry.value, file_.source());
    const std::string text = file_.parse(entry, [](const std::string& whole) { return whole; });
    return in_formula(entry, [&] {
      Formula formula =
          parse_formula(text, names_in(op_), deviation != nullptr ? op_.formulas.data() : nullptr);
      const bool is_limited = deviation != nullptr && !deviation->dtypes.empty();
      check_types(formula, is_limited ? deviation->dtypes : op_.arguments[op_.first_tensor].dtypes);
      return formula;
    });
  }

  // This runs `work`, and gives any FormulaError its place in the file.
  template <class Work>
  std::invoke_result_t<Work> in_formula(const MapEntry& entry, Work work) const {
    try {
      return work();
    } catch (const FormulaError& error) {
      throw InputError(file_.place_of(*entry.value, DefinitionFile::text_of(entry), error.offset),
                       error.what());
    }
  }

  // The battery must be able to take each branch, in one dtype at least.
  void check_branches() const {
    const Formula& formula = op_.formulas.front();
    for (const Step& step : formula.steps) {
      if (step.primitive == Primitive::kIsText) check_text(step);
    }
    for (size_t i = 0; i < op_.arguments.size(); ++i) {
      if (op_.arguments[i].has_dtype()) continue;
      for (const Literal& value : other_values(op_, op_.arguments[i])) {
        Case changed = usual_case(op_, op_.arguments[op_.first_tensor].dtypes.front());
        changed.operands[i].argument = value.is_none ? &no_argument() : &op_.arguments[i];
        changed.operands[i].value = value.number;
        changed.operands[i].text = value.text;
        check_types(formula, changed);
      }
    }
  }

  void check_text(const Step& test) const {
    const Argument& argument = op_.arguments[op_.find(test.argument).value()];
    std::string text;
    try {
      text = parse_literal(argument, test.text).text;
    } catch (const ParseError& error) {
      throw FormulaError(test.offset, error.what());
    }
    if (text != test.text) throw FormulaError(test.offset, "write this as " + quote(text));
    std::vector<Literal> tried = other_values(op_, argument);
    tried.push_back(argument.default_value);
    if (std::ranges::count(tried, text, &Literal::text) < std::ssize(tried)) return;
    throw FormulaError(test.offset,
                       fmt::format("no value of {0} takes the other branch; give one, as in "
                                   "'values: {{{0}: [OTHER]}}'",
                                   argument.name));
  }

  static void check_types(const Formula& formula, const Case& test_case) {
    for (const Operand* output : test_case.outputs()) {
      Program program = program_of(test_case, formula, *output);
      if (const auto common = common_dtype(test_case, program))
        assign_kinds(program, test_case, *common);
    }
  }

  // The formula must suit each dtype, and each optional argument must be able to be left out.
  void check_types(const Formula& formula, const DTypes& dtypes) const {
    for (size_t i = 0; i < dtypes.size(); ++i) {
      if (i == 0 || kind_of(dtypes[i]) != kind_of(dtypes[i - 1]))
        check_types(formula, usual_case(op_, dtypes[i]));
    }
    for (size_t i = 0; i < op_.arguments.size(); ++i) {
      if (!op_.arguments[i].is_optional) continue;
      Case without = usual_case(op_, dtypes.front());
      without.operands[i].argument = &no_argument();
      check_types(formula, without);
    }
  }

  // An output with no list of its own takes what the rule gives, such as bool for a comparison.
  void add_natural_dtypes() {
    for (size_t i = 0; i < op_.arguments.size(); ++i) {
      Argument& output = op_.arguments[i];
      if (output.role != Role::kOutput || output.has_own_dtypes || i == op_.first_tensor) continue;
      const bool is_free = op_.promotes || op_.result == ResultRule::kArgument;
      DTypes natural = is_free ? output.dtypes : DTypes{};
      for (const DType dtype : op_.arguments[op_.first_tensor].dtypes) {
        const Case test_case = usual_case(op_, dtype);
        natural.push_back(natural_dtype(test_case, test_case.operands[i]));
      }
      output.dtypes = all_dtypes();
      std::erase_if(output.dtypes, [&](DType dtype) { return !contains(natural, dtype); });
    }
  }

  KernelAlias read_kernel(const MapEntry& item) const {
    if (!item.value->is_map()) return {DefinitionFile::text_of(item)};
    KernelAlias alias;
    KeyReader keys(file_, *item.value);
    const auto argument = [&](const std::string& name) -> const Argument& {
      if (const std::optional<size_t> index = op_.find(name)) return op_.arguments[*index];
      throw ParseError("there is no argument " + quote(name));
    };
    const auto take_map = [&](const char* key, std::map<std::string, std::string>& map) {
      keys.take(key, [&](const MapEntry& entry) {
        for (const MapEntry& each : file_.entries(*entry.value))
          map[each.key] = DefinitionFile::text_of(each);
      });
    };
    keys.take("name", [&](const MapEntry& entry) { alias.name = DefinitionFile::text_of(entry); });
    keys.take("inputs", [&](const MapEntry& list) {
      for (const MapEntry& input : file_.items(list)) {
        if (alias.inputs.emplace_back(input.value->text) != "_") argument(input.value->text);
      }
    });
    take_map("attributes", alias.attributes);
    take_map("when", alias.when);
    take_map("set", alias.set);
    keys.reject_the_rest();
    for (const auto& attribute : alias.attributes) argument(attribute.second);
    for (const auto& [name, value] : alias.set) parse_literal(argument(name), value);
    if (alias.name.empty()) throw InputError(item.place, "a kernel needs a 'name'");
    return alias;
  }

  std::vector<Product> read_products(const MapEntry& list) const {
    std::vector<Product> products;
    for (const MapEntry& item : file_.items(list)) {
      products.push_back(
          file_.parse(item, [](const std::string& text) { return kContractNames.parse(text); }));
    }
    return products;
  }

  std::vector<ProductSupport> read_support(const MapEntry& list) const {
    std::vector<ProductSupport> support;
    for (const Product product : read_products(list)) {
      DTypes& lacks = support.emplace_back(ProductSupport{product}).lacks;
      if (is_before_a2(product)) lacks = {DType::kBf16};
      if (lacks_ == nullptr || !is_ascend(product)) continue;
      if (!lacks_->value->is_map()) lacks = lacks + read_dtype_list(file_, *lacks_);
      for (const MapEntry& entry :
           lacks_->value->is_map() ? file_.entries(*lacks_->value) : std::vector<MapEntry>()) {
        if (parse_at(entry.place, [&] { return kContractNames.parse(entry.key); }) == product)
          lacks = lacks + read_dtype_list(file_, entry);
      }
    }
    return support;
  }

  void read_contracts() {
    lacks_ = keys_.find("lacks");
    keys_.take("products", [&](const MapEntry& list) { op_.support = read_support(list); });
    for (const bool may_accept : {true, false}) {
      keys_.take(may_accept ? "may_accept" : "may_misreport", [&](const MapEntry& list) {
        for (const MapEntry& glob : file_.items(list))
          op_.status_deviations.push_back({DefinitionFile::text_of(glob), may_accept});
      });
    }
    keys_.take("deviations", [&](const MapEntry& list) {
      if (op_.formulas.empty()) throw ParseError("a deviation needs a 'formula' to deviate from");
      for (const MapEntry& item : file_.items(list))
        op_.known_deviations.push_back(read_deviation(item));
    });
  }

  KnownDeviation read_deviation(const MapEntry& item) const {
    KnownDeviation deviation;
    KeyReader keys(file_, *item.value);
    const auto take_text = [&](const char* key, std::string& text) {
      keys.take(key, [&](const MapEntry& entry) { text = DefinitionFile::text_of(entry); });
    };
    keys.take("on", [&](const MapEntry& list) { deviation.products = read_products(list); });
    keys.take("dtypes",
              [&](const MapEntry& list) { deviation.dtypes = read_dtype_list(file_, list); });
    keys.take("error",
              [&](const MapEntry& entry) { deviation.error = read_formula(entry, &deviation); });
    keys.take("native",
              [&](const MapEntry& entry) { deviation.is_native = file_.parse(entry, parse_flag); });
    take_text("reason", deviation.reason);
    take_text("example", deviation.example);
    keys.reject_the_rest();
    if (deviation.products.empty() || deviation.reason.empty() ||
        (!deviation.error && !deviation.is_native)) {
      throw InputError(item.place, "a deviation needs 'on', 'reason', and 'error' or 'native'");
    }
    return deviation;
  }

  void read_in_place(const MapEntry& entry) {
    InPlaceForm form = op_.in_place.value_or(InPlaceForm{});
    if (entry.value->is_map()) {
      KeyReader keys(file_, *entry.value);
      keys.take("dtypes",
                [&](const MapEntry& list) { form.dtypes = read_dtype_list(file_, list); });
      keys.take("products", [&](const MapEntry& list) { form.support = read_support(list); });
      keys.reject_the_rest();
    } else if (entry.value->is_list()) {
      form.dtypes = read_dtype_list(file_, entry);
    } else if (!file_.parse(entry, parse_flag)) {
      return op_.in_place.reset();
    }
    if (op_.arguments[op_.first_tensor].role != Role::kInput ||
        std::ranges::count_if(op_.arguments, &Argument::is_written) != 1) {
      throw ParseError("an in-place form needs one output, and an input for it to write over");
    }
    op_.in_place = form;
  }

  const DefinitionFile& file_;
  const MapEntry& definition_;
  KeyReader keys_;
  const MapEntry* lacks_ = nullptr;
  Op op_;
};

}  // namespace

Op read_definition(const DefinitionFile& file, const MapEntry& definition, const Op* known) {
  return DefinitionReader(file, definition).read(known);
}

Op in_place_form(const Op& op) {
  Op twin = op;
  const InPlaceForm form = *std::exchange(twin.in_place, std::nullopt);
  twin.name = "inplace_" + op.name;
  twin.symbol.insert(kSymbolPrefix.size(), "Inplace");
  twin.kernels.clear();
  twin.support = form.support.value_or(op.support);
  Argument& input = twin.arguments[op.first_tensor];
  input.role = Role::kInPlace;
  if (!form.dtypes.empty()) input.dtypes = form.dtypes;
  const auto write_in_place = [&](Formula& formula) {
    formula.results = {{input.name, formula.results.begin()->second}};
  };
  std::ranges::for_each(twin.formulas, write_in_place);
  for (KnownDeviation& deviation : twin.known_deviations) {
    if (deviation.error) write_in_place(*deviation.error);
  }
  twin.arguments.erase(std::ranges::find(twin.arguments, Role::kOutput, &Argument::role));
  find_main_arguments(twin);
  return twin;
}

}  // namespace opgauge
