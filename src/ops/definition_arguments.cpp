// This file reads what a definition says of its arguments.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formula/tokens.h"
#include "ops/definition.h"

namespace opgauge {
namespace {

void read_kind(std::string_view kind, Argument& argument) {
  if (kind == "tensors" || kind == "outputs" || kind == "inouts") {
    argument.list = argument.name;
    kind.remove_suffix(1);
  }
  if (!is_dtype(kind)) {
    std::vector<std::string> known(kRoleNames.names.begin(), kRoleNames.names.end());
    const auto is_it = [&](const std::string& name) { return is_same_name(name, kind); };
    if (std::ranges::none_of(known, is_it)) {
      known.insert(known.end(), {"tensors", "outputs", "inouts", "bool", "int8", "int32", "int64",
                                 "uint64", "float", "double"});
      throw unknown_name("kind", kind, known);
    }
    argument.role = kRoleNames.parse(kind);
    if (argument.role == Role::kDtype) argument.c_type = DType::kInt32;
    return;
  }
  argument.role = Role::kValue;
  argument.c_type = parse_dtype(kind);
  if (!is_integral(argument.c_type) && !contains({DType::kFp32, DType::kFp64}, argument.c_type))
    throw ParseError("C cannot pass " + quote(kind) + " by value");
}

Literal read_value(const Argument& argument, std::string text) {
  std::erase_if(text, [](char c) { return c == '\'' || c == '"'; });
  if (!argument.has_value() && !argument.is_optional && argument.list.empty())
    throw ParseError(fmt::format("a {} takes no value", kRoleNames[argument.role]));
  const Literal value = parse_literal(argument, text);
  if (argument.role == Role::kValue && is_integral(argument.c_type) &&
      !holds(argument.c_type, value.number)) {
    throw ParseError(fmt::format("{} cannot hold {}", name_of(argument.c_type), quote(text)));
  }
  return value;
}

// The text reads [optional] KIND [= DEFAULT].
Argument read_argument(const std::string& name, const std::string& text) {
  const std::vector<std::string> parts = split(plain_punctuation(text), "=");
  if (parts.size() > 2) throw ParseError(quote(text) + " must read KIND or KIND = DEFAULT");
  constexpr std::string_view kOptional = "optional ";
  Argument argument{.name = name, .is_optional = lower(parts[0]).starts_with(kOptional)};
  read_kind(trim(std::string_view(parts[0]).substr(argument.is_optional ? kOptional.size() : 0)),
            argument);
  const Role role = argument.role;
  if (argument.is_optional && (argument.is_number() || role == Role::kDtype))
    throw ParseError("what is passed by value cannot be optional");
  if (parts.size() == 2) {
    argument.default_value = read_value(argument, parts[1]);
  } else if (role == Role::kString || role == Role::kBools) {
    if (!argument.is_optional) {
      throw ParseError(role == Role::kString ? "a string needs a default: write string = TEXT"
                                             : "this needs a default: write bools = 1:0");
    }
    argument.default_value.is_none = true;
  } else if (role == Role::kInts) {
    argument.default_value = array_literal({-1});
  } else if (argument.holds_reals()) {
    argument.default_value = array_literal({1});
  } else if (argument.starts_a_list()) {
    argument.default_value.number = 2;
  } else if (role == Role::kDtype) {
    argument.default_value = parse_literal(argument, "fp32");
  } else if (role == Role::kScalar || !is_integral(argument.c_type)) {
    // With 0, a factor would hide the rest of the formula.
    argument.default_value.number = 1;
  }
  return argument;
}

Argument& input_named(Op& op, const std::string& name, const Place& place) {
  Argument& argument = argument_named(op, name, place);
  if (!argument.is_read()) throw InputError(place, quote(name) + " is not an input tensor");
  return argument;
}

Argument& later_input_named(Op& op, const std::string& name, const Place& place) {
  Argument& argument = input_named(op, name, place);
  if (argument.is_written() || &argument == &op.arguments[op.first_tensor])
    throw InputError(place, "the shape of " + quote(name) + " is that of the result");
  return argument;
}

void set_own_dtypes(const DefinitionFile& file, const MapEntry& entry, Op& op) {
  Argument& argument = argument_named(op, entry.key, entry.place);
  if (!argument.has_dtype())
    throw InputError(entry.place, quote(entry.key) + " is passed by value, and has no dtypes");
  argument.dtypes = read_dtype_list(file, entry);
  argument.has_own_dtypes = true;
}

DTypes common_part(DTypes dtypes, const DTypes& others) {
  std::erase_if(dtypes, [&](DType dtype) { return !contains(others, dtype); });
  return dtypes;
}

}  // namespace

Argument& argument_named(Op& op, const std::string& name, const Place& place) {
  if (const std::optional<size_t> index = op.find(name)) return op.arguments[*index];
  std::vector<std::string> names(op.arguments.size());
  std::ranges::transform(op.arguments, names.begin(), &Argument::name);
  throw InputError(place, unknown_name("argument", name, names).what());
}

void read_arguments(const DefinitionFile& file, const MapEntry& args, Op& op) {
  constexpr size_t kMostArguments = 64;
  for (const MapEntry& entry : file.entries(*args.value)) {
    const auto fail = [&](const char* cause) {
      throw InputError(entry.place, quote(entry.key) + cause);
    };
    const auto is_alike = [&](const Argument& a) { return is_same_name(a.name, entry.key); };
    if (entry.key.find(':') != std::string::npos) fail(" needs a space after its colon");
    if (!is_identifier(entry.key)) fail(" is not a name in C");
    if (is_same_name(entry.key, "workspaceSize") || entry.key == "executor")
      fail(" ends every phase 1, so leave it out");
    if (std::ranges::any_of(op.arguments, is_alike))
      fail(" differs from an earlier argument only in letter case or underscores");
    if (op.arguments.size() == kMostArguments) fail(" is past the limit of 64 arguments");
    op.arguments.push_back(
        file.parse(entry, [&](const std::string& text) { return read_argument(entry.key, text); }));
  }
  if (std::ranges::none_of(op.arguments, &Argument::is_written))
    throw InputError(args.place, "no argument is an 'output' or an 'inout'");
  find_main_arguments(op);
}

void read_argument_details(const DefinitionFile& file, KeyReader& keys, Op& op) {
  const auto for_each_entry = [&](const char* key, auto read) {
    keys.take(key,
              [&](const MapEntry& map) { std::ranges::for_each(file.entries(*map.value), read); });
  };
  for_each_entry("values", [&](const MapEntry& entry) {
    Argument& argument = argument_named(op, entry.key, entry.place);
    argument.values.clear();
    if (argument.is_array() && entry.value->is_list()) {
      for (const Node& item : entry.value->items) {
        argument.values.push_back(
            file.at(item, [&] { return read_value(argument, flow_text(item, file.source())); }));
      }
      return;
    }
    for (const MapEntry& item : file.items(entry)) {
      argument.values.push_back(
          file.parse(item, [&](const std::string& text) { return read_value(argument, text); }));
    }
  });
  for_each_entry("domain", [&](const MapEntry& entry) {
    constexpr Number kUsualWidth = 10;
    Argument& input = input_named(op, entry.key, entry.place);
    input.domain = file.parse(entry, [](const std::string& text) {
      if (text.find("..") == std::string::npos) throw ParseError("a domain reads LOW..HIGH");
      return parse_data("decades(" + text + ")").front();
    });
    // The default data is the part of the domain that lies nearest to 0.
    const Number low = std::max(input.domain->first,
                                std::min(-kUsualWidth / 2, input.domain->second - kUsualWidth));
    input.data = {DataSpec::Form::kUniform, low, std::min(input.domain->second, low + kUsualWidth)};
  });
  for_each_entry("data", [&](const MapEntry& entry) {
    input_named(op, entry.key, entry.place).data = file.parse(entry, [&](const std::string& text) {
      DataSpec data = parse_data(escape_paths(text)).front();
      if (data.file) data.file = find_data_file(data.file->name, {file.folder()});
      return data;
    });
  });
  for_each_entry("align", [&](const MapEntry& entry) {
    Argument& input = later_input_named(op, entry.key, entry.place);
    input.aligned_at = file.parse(entry, [&](const std::string& text) {
      const std::optional<size_t> axis = op.find(text);
      if (!axis || !op.arguments[*axis].is_number() || !is_integral(op.arguments[*axis].c_type))
        parse_integer(text, -8, 7);
      return text;
    });
  });
  keys.take("converted", [&](const MapEntry& list) {
    for (const MapEntry& item : file.items(list)) {
      Argument& argument = argument_named(op, DefinitionFile::text_of(item), item.place);
      if (argument.role != Role::kScalar && !argument.is_read())
        throw InputError(item.place, "this is not a scalar or an input");
      argument.is_converted = true;
    }
  });
  keys.take("single", [&](const MapEntry& list) {
    for (const MapEntry& item : file.items(list))
      later_input_named(op, DefinitionFile::text_of(item), item.place).is_single = true;
  });
}

void add_list_members(Op& op) {
  std::vector<Argument> all;
  for (const Argument& argument : op.arguments) {
    if (argument.member > 0) continue;
    all.push_back(argument);
    for (size_t k = 1; argument.starts_a_list() && k < kMostMembers; ++k) {
      Argument& member = all.emplace_back(argument);
      member.name += "." + std::to_string(k);
      member.member = k;
      member.is_optional = false;
      member.values.clear();
      member.default_value = {.is_none = k >= argument.default_value.number};
    }
  }
  op.arguments = std::move(all);
  find_main_arguments(op);
}

DTypes read_dtype_list(const DefinitionFile& file, const MapEntry& list) {
  DTypes dtypes;
  for (const MapEntry& item : file.items(list)) {
    file.parse(item, [&](const std::string& text) {
      for (const std::string& name : split_list(plain_punctuation(text)))
        dtypes = dtypes + (lower(name) == "all" ? all_dtypes() : DTypes{parse_dtype(name)});
    });
  }
  if (dtypes.empty()) throw InputError(file.place_of(*list.value), "the list has no dtype");
  return common_part(all_dtypes(), dtypes);
}

void read_dtypes(const DefinitionFile& file, const MapEntry& dtypes, Op& op) {
  Argument& first = op.arguments[op.first_tensor];
  if (dtypes.value->is_map()) {
    for (const MapEntry& entry : file.entries(*dtypes.value)) set_own_dtypes(file, entry, op);
    if (!first.has_own_dtypes)
      throw InputError(dtypes.place, "this must list the dtypes of " + quote(first.name));
  } else {
    first.dtypes = read_dtype_list(file, dtypes);
  }
  for (Argument& argument : op.arguments) {
    if (!argument.has_dtype() || argument.has_own_dtypes) continue;
    argument.dtypes = argument.is_tensor() ? first.dtypes : all_dtypes();
  }
}

// A list names the dtypes of the tensors that can share one, and promises no mixture of them.
void narrow_dtypes(const DefinitionFile& file, const MapEntry& dtypes, Op& op) {
  const std::vector<Argument> before = op.arguments;
  const Argument& first = op.arguments[op.first_tensor];
  const std::vector<MapEntry> entries =
      dtypes.value->is_map() ? file.entries(*dtypes.value) : std::vector<MapEntry>();
  for (const MapEntry& entry : entries) set_own_dtypes(file, entry, op);
  const DTypes usual = entries.empty() ? read_dtype_list(file, dtypes) : first.dtypes;
  for (size_t i = 0; i < before.size(); ++i) {
    Argument& argument = op.arguments[i];
    const bool is_named = std::ranges::count(entries, argument.name, &MapEntry::key) > 0;
    const bool can_follow = !argument.has_own_dtypes || argument.role == Role::kOutput ||
                            common_part(usual, argument.dtypes) == usual || &argument == &first;
    if (argument.is_tensor() && !is_named && can_follow) {
      argument.dtypes = usual;
      argument.has_own_dtypes = false;
    }
    argument.dropped_dtypes = argument.dropped_dtypes + before[i].dtypes;
  }
  // A hand-written model takes only the dtypes that it was written for.
  const DTypes& known = before[op.first_tensor].dtypes;
  if (op.family != Family::kNone && common_part(usual, known) != usual)
    throw ParseError(fmt::format("{} is defined only for {}", op.name, names_of(known)));
  op.promotes = false;
  if (op.in_place && !op.in_place->dtypes.empty()) {
    op.in_place->dtypes = common_part(usual, op.in_place->dtypes);
    if (op.in_place->dtypes.empty()) op.in_place->dtypes = usual;
  }
}

void find_main_arguments(Op& op) {
  const auto find = [&](auto matches) -> std::optional<size_t> {
    const auto found = std::ranges::find_if(op.arguments, matches);
    return found == op.arguments.end() ? std::nullopt : std::optional(found - op.arguments.begin());
  };
  const auto is_given = [](const Argument& a) { return a.is_read() && !a.is_optional; };
  const auto self = find([&](const Argument& a) { return is_given(a) && a.name == "self"; });
  op.first_tensor = self.value_or(find(is_given).value_or(find(&Argument::is_written).value()));
  const auto is_not_first = [&](const Argument& a) { return &a != &op.arguments[op.first_tensor]; };
  op.other_operand = find(
      [&](const Argument& a) { return a.name == "other" && a.has_dtype() && is_not_first(a); });
  if (!op.other_operand)
    op.other_operand = find([&](const Argument& a) { return a.is_read() && is_not_first(a); });
}

}  // namespace opgauge
