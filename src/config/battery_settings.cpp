#include "config/battery_settings.h"

#include <algorithm>

#include "ops/literal.h"
#include "ops/other_values.h"

namespace opgauge {
namespace {

bool share_a_key(const Draft& a, const Draft& b) { return (a + b).size() < a.size() + b.size(); }

Draft change(const Op& op, size_t argument, const Literal& value) {
  return {{key_for(op, {argument, Field::kValue}), format_literal(op.arguments[argument], value)}};
}

}  // namespace

BatterySettings::BatterySettings(const Op& op, const BatteryShapes& shapes)
    : op_(op), shapes_(shapes), usual_sizes_(shapes.matrix(6, 8)) {
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    for (const Literal& value : other_values(op, op.arguments[i]))
      changes_.push_back(change(op, i, value));
  }
  for (const Draft& one : changes_) singles_.push_back(completed(one).value_or(one));
  add_contrasts();
}

std::vector<Draft> BatterySettings::all() const {
  std::vector<Draft> settings = contrasts_;
  settings.insert(settings.end(), singles_.begin(), singles_.end());
  return settings;
}

std::vector<Draft> BatterySettings::pairs() const {
  std::vector<Draft> settings;
  for (size_t i = 0; i < singles_.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (!share_a_key(changes_[i], changes_[j])) settings.push_back(singles_[j] + singles_[i]);
    }
  }
  return settings;
}

void BatterySettings::add_contrasts() {
  std::vector<Draft> changed;
  std::vector<Draft> absent;
  std::vector<Draft> absent_inputs;
  for (size_t i = 0; i < op_.arguments.size(); ++i) {
    const Argument& argument = op_.arguments[i];
    const std::vector<Literal> values = other_values(op_, argument);
    if (!values.empty() && !values.front().is_none && argument.role != Role::kDtype)
      changed.push_back(change(op_, i, values.front()));
    if (argument.is_optional) absent.push_back(change(op_, i, {.is_none = true}));
    if (argument.is_optional && argument.is_read()) absent_inputs.push_back(absent.back());
  }
  contrasts_.emplace_back();
  const auto add = [&](std::vector<Draft> wishes) {
    wishes.insert(wishes.end(), changed.begin(), changed.end());
    const Draft contrast = as_many_as_fit(wishes);
    if (std::ranges::count(contrasts_, contrast) == 0) contrasts_.push_back(contrast);
  };
  add({});
  for (const Draft& one : absent) add({one});
  // An elementwise formula has no `assert` to say that it needs one of two arguments.
  if (op_.is_elementwise) return;
  add(absent_inputs);
  add(absent);
}

// This adds the fewest changes, two at most, with which the wanted ones give a case.
std::optional<Draft> BatterySettings::completed(const Draft& wanted) const {
  if (op_.is_elementwise || shapes_.fits(wanted + usual_sizes_)) return wanted;
  std::vector<Draft> tries = changes_;
  for (size_t i = 0; i < changes_.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (!share_a_key(changes_[i], changes_[j])) tries.push_back(changes_[i] + changes_[j]);
    }
  }
  for (const Draft& more : tries) {
    if (!share_a_key(wanted, more) && shapes_.fits(wanted + more + usual_sizes_))
      return wanted + more;
  }
  return std::nullopt;
}

// An earlier wish wins over a later one.
Draft BatterySettings::as_many_as_fit(const std::vector<Draft>& wishes) const {
  Draft wanted;
  Draft whole;
  for (const Draft& wish : wishes) {
    if (const std::optional<Draft> more = completed(wish + wanted)) {
      wanted = wish + wanted;
      whole = *more;
    }
  }
  return whole;
}

}  // namespace opgauge
