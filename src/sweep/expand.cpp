#include "sweep/expand.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "ops/misuse.h"
#include "sweep/case_builder.h"
#include "sweep/keys.h"

namespace opgauge {
namespace {

// An axis, parsed for one operator. Each option sets one field of one argument's choice.
struct BoundAxis {
  Target target;
  const Axis* source;
  std::vector<std::function<void(Choice&)>> options{};

  template <class T>
  void add(std::optional<T> Choice::* field, const std::vector<T>& values) {
    for (const T& value : values) options.push_back([=](Choice& choice) { choice.*field = value; });
    if (std::ssize(options) > kMaxCombinations / 10) throw ParseError("the list is too long");
  }
};

std::vector<Number> parse_values(const Argument& argument, std::string_view text) {
  if (argument.role != Role::kCount) return {parse_number(text)};
  const std::vector<int64_t> counts = parse_sizes(text);
  return {counts.begin(), counts.end()};
}

void add_options(BoundAxis& axis, const Argument& argument, std::string_view text) {
  switch (axis.target.field) {
    case Field::kValue:
      return axis.add(&Choice::value, parse_values(argument, text));
    case Field::kDtype:
      return axis.add(&Choice::dtype,
                      lower(text) == "all" ? argument.dtypes : DTypes{parse_dtype(text)});
    case Field::kShape:
      return axis.add(&Choice::shape, parse_shapes(text));
    case Field::kLayout:
      return axis.add(&Choice::layout, {parse_layout(text)});
    case Field::kData:
      return axis.add(&Choice::data, parse_data(text));
  }
}

Objection lack_of_size(const Op& op, const std::vector<BoundAxis>& axes) {
  const auto counter = std::ranges::find(op.arguments, Role::kCount, &Argument::role);
  const bool sized = std::ranges::any_of(axes, [&](const BoundAxis& axis) {
    return axis.target == Target{op.first_tensor(), Field::kShape} ||
           op.arguments[axis.target.argument].role == Role::kCount;
  });
  if (sized) return std::nullopt;
  return op.name + " needs a 'shape'" +
         (counter == op.arguments.end() ? "" : " or " + quote(counter->name));
}

// In an order that does not depend on the order of the keys: the last axis changes fastest.
std::vector<BoundAxis> bind_axes(const Op& op, const Sweep& sweep, bool is_only_op) {
  std::vector<BoundAxis> axes;
  for (const Axis& axis : sweep.axes()) {
    const std::optional<Target> target = resolve_key(op, axis.key);
    if (!target) continue;
    // Among several operators, `layout` and `out.layout` may meet in one that has no input.
    const std::string own_key = op.arguments[target->argument].name + "." + axis.key;
    if (!is_only_op && sweep.find(own_key) != nullptr) continue;
    if (const auto twin = std::ranges::find(axes, *target, &BoundAxis::target);
        twin != axes.end()) {
      throw InputError(axis.place, fmt::format("for {}, {} and {} are the same thing", op.name,
                                               quote(axis.key), quote(twin->source->key)));
    }
    BoundAxis& bound = axes.emplace_back(BoundAxis{*target, &axis});
    for (const Item& item : axis.items) {
      parse_at(item.place, [&] { add_options(bound, op.arguments[target->argument], item.text); });
    }
  }

  std::ranges::sort(axes, {}, [&](const BoundAxis& axis) {
    const auto [argument, field] = axis.target;
    return std::tuple(argument != op.first_tensor(), argument, field);
  });
  return axes;
}

std::vector<const Op*> ops_of(const Sweep& sweep) {
  const Axis* axis = sweep.find("op");
  if (axis == nullptr) throw InputError(sweep.place(), "this sweep has no 'op'");
  std::vector<const Op*> ops;
  for (const Item& item : axis->items) {
    if (lower(item.text) == "all") {
      for (const Op& op : all_ops()) ops.push_back(&op);
    } else {
      ops.push_back(parse_at(item.place, [&] { return &parse_op(item.text); }));
    }
  }
  return ops;
}

double combination_count(const std::vector<BoundAxis>& axes) {
  double count = 1;
  for (const BoundAxis& axis : axes) count *= static_cast<double>(axis.options.size());
  return count;
}

// Visits the case itself, or else each way of spoiling it that the sweep names. Gives their number.
int64_t visit_forms(Case test, const Axis* misuse_axis, const std::function<void(Case)>& visit) {
  if (misuse_axis == nullptr) {
    visit(std::move(test));
    return 1;
  }
  int64_t count = 0;
  for (const Misuse& misuse : misuses_of(test)) {
    const auto names_it = [&](const Item& item) {
      return lower(item.text) == "all" || matches_glob(item.text, misuse.name);
    };
    if (std::ranges::none_of(misuse_axis->items, names_it)) continue;
    Case spoilt = test;
    spoilt.misuse = misuse.name;
    spoilt.id += "/misuse=" + misuse.name;
    visit(std::move(spoilt));
    ++count;
  }
  return count;
}

}  // namespace

void reject_idle_keys(const std::vector<Sweep>& sweeps, bool only_flags) {
  // A key that several sweeps inherit has one place, and need concern only one of them.
  std::set<std::pair<std::string, std::string>> used;
  for (const Sweep& sweep : sweeps) {
    const std::vector<const Op*> ops = ops_of(sweep);
    for (const Axis& axis : sweep.axes()) {
      const auto applies = [&](const Op* op) { return resolve_key(*op, axis.key).has_value(); };
      if (is_general_key(axis.key) || std::ranges::any_of(ops, applies)) {
        used.emplace(axis.place.text(), axis.key);
      }
    }
  }
  for (const Sweep& sweep : sweeps) {
    for (const Axis& axis : sweep.axes()) {
      if (used.contains({axis.place.text(), axis.key}) || (only_flags && axis.place.line > 0))
        continue;
      throw InputError(axis.place, fmt::format("{} does not apply to {}; see 'opgauge ops'",
                                               quote(axis.key), ops_of(sweep).front()->name));
    }
  }
}

Expansion expand(const Sweep& sweep, const std::function<void(Case)>& visit, int64_t most) {
  const std::vector<const Op*> ops = ops_of(sweep);
  Expansion expansion;
  for (const Op* op : ops) {
    const std::vector<BoundAxis> axes = bind_axes(*op, sweep, ops.size() == 1);
    if (const Objection lack = lack_of_size(*op, axes)) {
      ++expansion.left_out[*lack];
      continue;
    }
    if (combination_count(axes) > static_cast<double>(most - expansion.combinations)) {
      throw InputError(sweep.place(), fmt::format("this sweep takes the run past {} combinations",
                                                  kMaxCombinations));
    }
    const auto count = static_cast<size_t>(combination_count(axes));
    std::vector<Choice> choices(op->arguments.size());
    for (size_t combination = 0; combination < count; ++combination) {
      size_t rest = combination;
      for (size_t i = axes.size(); i-- > 0; rest /= axes[i].options.size()) {
        axes[i].options[rest % axes[i].options.size()](choices[axes[i].target.argument]);
      }
      auto built = build_case(*op, choices);
      ++expansion.combinations;
      if (Case* test = std::get_if<Case>(&built)) {
        expansion.cases += visit_forms(std::move(*test), sweep.find("misuse"), visit);
      } else {
        ++expansion.left_out[op->name + ": " + std::get<std::string>(built)];
      }
    }
  }
  return expansion;
}

Sweep sweep_from_id(std::string_view id, const Place& place) {
  constexpr std::array kLeadingKeys = {"op", "dtype", "shape"};
  const std::vector<std::string> parts = split(id, "/");
  Sweep sweep(place);
  for (size_t i = 0; i < std::max(parts.size(), kLeadingKeys.size()); ++i) {
    const size_t equals = i < parts.size() ? parts[i].find('=') : 0;
    if ((i < kLeadingKeys.size()) != (equals == std::string::npos)) {
      throw InputError(place,
                       quote(id) + " is not a case id, which reads OP/DTYPE/SHAPE/KEY=VALUE");
    }
    if (i < kLeadingKeys.size()) {
      sweep.add(kLeadingKeys.at(i), parts[i], place);
    } else {
      sweep.add(parts[i].substr(0, equals), parts[i].substr(equals + 1), place);
    }
  }
  return sweep;
}

Case case_from_id(std::string_view id) {
  std::optional<Case> result;
  expand(sweep_from_id(id, {"case id"}), [&](Case test) { result = std::move(test); }, 1);
  return std::move(result).value();
}

}  // namespace opgauge
