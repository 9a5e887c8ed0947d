#include "ops/definition.h"

#include <algorithm>
#include <cctype>

#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"
#include "formats/python_source.h"
#include "formula/tokens.h"
#include "ops/family_rules.h"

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

bool has_whole_tensor_keys(const Op& op) {
  return !op.shapes.empty() || !op.defaults.empty() || !op.written_if.empty() ||
         std::ranges::any_of(op.arguments, &Argument::starts_a_list);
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
    take_flag("deterministic", op_.is_deterministic);
    read_argument_details(file_, keys_, op_);
    add_list_members(op_);
    read_rules(file_, keys_, op_);
    parse_at(definition_.place, [&] { read_formulas(file_, keys_, op_); });
    keys_.take("golden", [&](const MapEntry& entry) { read_golden(entry); });
    keys_.take("elementwise", [&](const MapEntry& entry) { read_elementwise(entry); });
    read_kernels(file_, keys_, op_);
    read_contracts(file_, keys_, op_);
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

  void read_golden(const MapEntry& entry) {
    require_decoded(*entry.value, file_.source());
    const std::string text = DefinitionFile::text_of(entry);
    const size_t colon = text.rfind(':');
    if (colon == std::string::npos || !is_identifier(text.substr(colon + 1)))
      throw ParseError(quote(text) + " must read FILE.py:FUNCTION");
    const std::string path = std::filesystem::path(file_.folder()) / text.substr(0, colon);
    op_.goldens = {{real_path(path), text.substr(colon + 1)}};
    op_.definition_hash += hash_python_file(path);
    // Nothing says that a function works element by element, so no check may rely on that.
    if (!op_.has_own_model() && !needs_elementwise(op_)) op_.is_elementwise = false;
  }

  void read_elementwise(const MapEntry& entry) {
    const bool is_elementwise = file_.parse(entry, parse_flag);
    if (op_.has_own_model()) throw ParseError("the formula already says whether it is elementwise");
    if (is_elementwise ? has_whole_tensor_keys(op_) : needs_elementwise(op_))
      throw ParseError("this does not go with the definition's lists, rules or counts");
    op_.is_elementwise = is_elementwise;
  }

  void read_in_place(const MapEntry& entry) {
    InPlaceForm form = op_.in_place.value_or(InPlaceForm{});
    if (entry.value->is_map()) {
      KeyReader keys(file_, *entry.value);
      keys.take("dtypes",
                [&](const MapEntry& list) { form.dtypes = read_dtype_list(file_, list); });
      keys.take("products", [&](const MapEntry& list) {
        form.support = read_support(file_, list, keys_.find("lacks"));
      });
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
  Op op_;
};

}  // namespace

bool parse_flag(const std::string& text) {
  const std::string word = lower(text);
  if (word == "true" || word == "yes") return true;
  if (word == "false" || word == "no") return false;
  throw ParseError("expected true or false, but found " + quote(text));
}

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
  std::erase_if(twin.shapes, [&](const Rule& rule) {
    return op.arguments[*op.find(rule.argument)].is_written();
  });
  twin.arguments.erase(std::ranges::find(twin.arguments, Role::kOutput, &Argument::role));
  find_main_arguments(twin);
  return twin;
}

}  // namespace opgauge
