#include "config/axes.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/names.h"
#include "base/text.h"
#include "ops/family_rules.h"

namespace opgauge {
namespace {

constexpr int64_t kMaxOptions = 1'000'000;

bool is_all(std::string_view text) { return is_same_name(text, "all"); }

bool has_rule_for_first(const Op& op, Target dimension) {
  const Rule* rule = find_rule(op.shapes, op.arguments[op.first_tensor]);
  return rule != nullptr && rule->formula.reads(op.arguments[dimension.argument].name);
}

bool is_dimension(const Op& op, Target target) {
  return op.arguments[target.argument].role == Role::kDimension;
}

bool gives_size(const Op& op, Target target) {
  if (rules_of(op.family).terms_at_the_end && target == Target{*op.find("end"), Field::kValue})
    return true;
  return target == Target{op.first_tensor, Field::kShape} ||
         op.arguments[target.argument].role == Role::kCount ||
         (is_dimension(op, target) && has_rule_for_first(op, target));
}

// A path in a file is relative to that file.
DataFile found_for(const Axis& axis, const Item& item, const DataFile& file) {
  std::vector<std::string> folders = axis.data_folders;
  folders.emplace_back();
  if (item.place.line > 0) folders = {item.place.folder()};
  return find_data_file(file.name, folders);
}

// Under an array, [1, 2] is one value, and [[1], [2]] is two.
std::vector<Item> items_for(const Op& op, const BoundAxis& axis) {
  const std::vector<Item>& items = axis.source->items;
  const auto is_an_array = [](const Item& item) {
    return item.text.find_first_of("[(:") != std::string::npos || is_same_name(item.text, "none") ||
           is_same_name(item.text, "empty");
  };
  if (axis.target.field != Field::kValue || !op.arguments[axis.target.argument].is_array() ||
      std::ranges::any_of(items, is_an_array)) {
    return items;
  }
  Item whole = items.front();
  for (const Item& item : std::span(items).subspan(1)) whole.text += ":" + item.text;
  return {whole};
}

int64_t count_options(const Argument& argument, Field field, std::string_view text) {
  if (field == Field::kDtype) return is_all(text) ? std::ssize(argument.dtypes) : 1;
  if (field == Field::kShape) return count_shapes(text);
  if (field == Field::kData) return std::ssize(parse_data(text));
  return argument.is_size() ? std::ssize(parse_sizes(text)) : 1;
}

}  // namespace

std::vector<BoundAxis> bind_axes(const Op& op, const Sweep& sweep, bool is_only_op) {
  std::vector<BoundAxis> all;
  all.reserve(sweep.axes().size());
  for (const Axis& axis : sweep.axes()) {
    const std::optional<Target> target = axis.key->target_in(op);
    if (!target) continue;
    // Among several operators, `layout` and `out.layout` may meet in an operator that has no input.
    const Argument& argument = op.arguments[target->argument];
    if (is_only_op || argument.role != Role::kOutput ||
        sweep.find(argument.name + "." + axis.key->name) == nullptr) {
      all.push_back({*target, &axis});
    }
  }
  // Two keys may say one thing, as `shape` and `steps` do. Then the nearer key overrides.
  const auto is_overridden = [&](const BoundAxis& axis) {
    return std::ranges::any_of(all, [&](const BoundAxis& other) {
      return other.source->precedence > axis.source->precedence &&
             (other.target == axis.target ||
              (gives_size(op, other.target) && gives_size(op, axis.target) &&
               !(is_dimension(op, other.target) && is_dimension(op, axis.target))));
    });
  };
  std::vector<BoundAxis> axes;
  axes.reserve(all.size());
  for (const BoundAxis& axis : all) {
    if (is_overridden(axis)) continue;
    if (const auto twin = std::ranges::find(axes, axis.target, &BoundAxis::target);
        twin != axes.end()) {
      throw InputError(axis.source->place,
                       fmt::format("for {}, {} and {} are the same thing", op.name,
                                   quote(axis.source->key->name), quote(twin->source->key->name)));
    }
    axes.push_back(axis);
  }
  std::ranges::sort(axes, {}, [first = op.first_tensor](const BoundAxis& axis) {
    return std::tuple(axis.target.argument != first, axis.target.argument, axis.target.field);
  });
  return axes;
}

OptionalError lack_of_size(const Op& op, const std::vector<BoundAxis>& axes) {
  if (std::ranges::any_of(axes, [&](const BoundAxis& a) { return gives_size(op, a.target); })) {
    return std::nullopt;
  }
  const auto has_elements = [&](const BoundAxis& a) {
    return a.target == Target{op.first_tensor, Field::kData} && a.source->gives_elements();
  };
  const std::optional<DataSpec>& usual = op.arguments[op.first_tensor].data;
  if (std::ranges::any_of(axes, has_elements) || (usual && usual->is_given())) return std::nullopt;
  const bool has_rule = find_rule(op.shapes, op.arguments[op.first_tensor]) != nullptr;
  const auto sets_a_dimension = [&](const BoundAxis& a) { return is_dimension(op, a.target); };
  if (has_rule && std::ranges::any_of(axes, sets_a_dimension)) return std::nullopt;
  if (rules_of(op.family).terms_at_the_end) return op.name + " needs a 'shape' or 'end'";
  const auto counter = std::ranges::find_if(op.arguments, [&](const Argument& argument) {
    return argument.role == Role::kCount || (has_rule && argument.is_size());
  });
  return op.name + " needs a 'shape'" +
         (counter == op.arguments.end() ? "" : " or " + quote(counter->name));
}

Options::Options(const Op& op, const BoundAxis& axis) : argument_(axis.target.argument) {
  const Argument& argument = op.arguments[argument_];
  const auto add = [&]<class T>(std::vector<T> values) {
    for (T& value : values) options_.emplace_back(std::move(value));
  };
  const auto add_item = [&](const Item& item) {
    const std::string& text = item.text;
    switch (axis.target.field) {
      case Field::kValue:
        if (!argument.is_size()) return add(std::vector{parse_literal(argument, text)});
        for (const int64_t size : parse_sizes(text)) options_.emplace_back(Literal{Number(size)});
        return;
      case Field::kDtype:
        has_all_dtypes_ |= is_all(text);
        return add(is_all(text) ? argument.dtypes : DTypes{parse_dtype(text)});
      case Field::kShape:
        return add(parse_shapes(text));
      case Field::kLayout:
        return add(std::vector{parse_layout(text)});
      case Field::kData:
        for (DataSpec& data : parse_data(text)) {
          if (data.file) data.file = found_for(*axis.source, item, *data.file);
          if (data.file) places_of_files_.emplace(options_.size(), item.place);
          options_.emplace_back(std::move(data));
        }
        return;
      case Field::kExpected:
        places_of_files_.emplace(options_.size(), item.place);
        return add(std::vector{found_for(*axis.source, item, parse_data_file(text))});
      case Field::kAlias:
        return add(std::vector{lower(text)});
    }
  };
  for (const Item& item : items_for(op, axis)) parse_at(item.place, [&] { add_item(item); });
}

int64_t Options::count(const Op& op, const BoundAxis& axis) {
  int64_t count = 0;
  for (const Item& item : items_for(op, axis)) {
    count += parse_at(item.place, [&] {
      return count_options(op.arguments[axis.target.argument], axis.target.field, item.text);
    });
    if (count > kMaxOptions) {
      throw InputError(item.place, fmt::format("{} is over the limit of {} values",
                                               quote(axis.source->key->name), kMaxOptions));
    }
  }
  return count;
}

const Place* Options::place_of_file(size_t option) const {
  const auto found = places_of_files_.find(option);
  return found == places_of_files_.end() ? nullptr : &found->second;
}

void Options::apply(size_t option, std::vector<Choice>& choices) const {
  Choice& choice = choices[argument_];
  auto fields = std::tie(choice.value, choice.dtype, choice.shape, choice.layout, choice.data,
                         choice.alias, choice.expected);
  std::visit([&]<class T>(const T& value) { std::get<std::optional<T>&>(fields) = value; },
             options_[option]);
  if (has_all_dtypes_) choice.dtype_is_named = false;
}

}  // namespace opgauge
