#include "config/key_uses.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/text.h"

namespace opgauge {

void KeyUses::note(const Sweep& sweep, const std::vector<const Op*>& ops, bool has_op_flag) {
  for (const Axis& axis : sweep.axes()) {
    const auto applies = [&](const Op* op) { return axis.key->targets.contains(op); };
    if (axis.key->is_general || (axis.place.line > 0 && has_op_flag)) continue;
    (std::ranges::any_of(ops, applies) ? used_keys_ : idle_keys_)
        .push_back({axis.key, axis.place, ops.front()});
  }
}

void KeyUses::reject_idle_keys() {
  const auto identity = [](const KeyUse& use) {
    return std::tie(*use.place.source, use.place.line, use.key->name);
  };
  if (!idle_keys_.empty()) std::ranges::sort(used_keys_, {}, identity);
  std::ranges::stable_sort(idle_keys_, {}, identity);
  for (const KeyUse& use : idle_keys_) {
    if (std::ranges::binary_search(used_keys_, identity(use), {}, identity)) continue;
    const std::string& key = use.key->name;
    if (find_input(*use.op, key)) {
      throw InputError(
          use.place,
          fmt::format("{} is a tensor in {}; to fill it with one value, use {}.data=constant(X)",
                      quote(key), use.op->name, key));
    }
    if (key.ends_with("tol")) throw InputError(use.place, advice_on_tolerance(key));
    throw InputError(use.place, fmt::format("{} does not apply to {}; see 'opgauge ops'",
                                            quote(key), use.op->name));
  }
}

}  // namespace opgauge
