#include "config/op_selection.h"

#include <algorithm>

#include "base/names.h"

namespace opgauge {

bool is_available_by_default(const Op& op) { return op.is_tuned() || op.is_declared; }

OpSelection select_ops(const Sweep& sweep, const Catalogue& catalogue,
                       const Availability& is_available, bool is_shipped) {
  const Axis* axis = sweep.find("op");
  if (axis == nullptr) throw InputError(sweep.place(), "this sweep has no 'op'");
  OpSelection selection;
  const auto add = [&](const Op& op, bool is_wanted) {
    if (!is_wanted) {
      selection.unavailable.insert(&op);
    } else if (std::ranges::count(selection.ops, &op) == 0) {
      selection.ops.push_back(&op);
    }
  };
  for (const Item& item : axis->items) {
    if (is_same_name(item.text, "all")) {
      for (const Op& op : catalogue.ops()) add(op, is_available(op));
    } else if (is_same_name(item.text, "tuned")) {
      for (const Op& op : catalogue.ops()) {
        if (op.is_tuned()) add(op, true);
      }
    } else {
      const Op& op = *parse_at(item.place, [&] { return &catalogue.parse(item.text); });
      // A flag has line 0, and is the user's even where it overrides a shipped config.
      const bool is_users = !is_shipped || item.place.line == 0;
      add(op, is_users || op.is_tuned() || is_available(op));
      if (is_users) selection.named.insert(&op);
    }
  }
  return selection;
}

const Key& parse_key(const Keys& keys, std::string_view text, const Place& place,
                     const Sweep& sweep) {
  if (keys.find(text) == nullptr && sweep.find("op") != nullptr)
    select_ops(sweep, keys.catalogue());
  return *parse_at(place, [&] { return &keys.parse(text); });
}

}  // namespace opgauge
