#include "config/draft.h"

#include "config/expand.h"

namespace opgauge {

Draft operator+(Draft draft, const Draft& more) {
  for (const auto& [key, text] : more) draft[key] = text;
  return draft;
}

Sweep sweep_of_draft(const Draft& draft, const Keys& keys, const Place& place) {
  Sweep sweep(place);
  for (const auto& [name, text] : draft) {
    Axis axis = make_axis(keys.parse(name), text, place);
    axis.precedence = kLowestPrecedence;
    sweep.add(std::move(axis));
  }
  return sweep;
}

OptionalError misfit(const Draft& draft, const Op& op, const Keys& keys) {
  const Expansion expansion =
      expand(sweep_of_draft(draft, keys, {"the battery"}), {&op}, [](const Case&) {});
  if (expansion.cases > 0) return std::nullopt;
  return expansion.left_out.begin()->first;
}

}  // namespace opgauge
