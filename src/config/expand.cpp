#include "config/expand.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "config/axes.h"
#include "config/op_selection.h"
#include "ops/invalid_call.h"

namespace opgauge {
namespace {

// This visits the case itself, or else each invalid call that the sweep names, and counts them.
int64_t visit_forms(Case test_case, const Axis* misuse_axis,
                    const std::function<void(Case)>& visit) {
  if (misuse_axis == nullptr) {
    visit(std::move(test_case));
    return 1;
  }
  int64_t count = 0;
  for (const InvalidCall& invalid_call : invalid_calls_of(test_case)) {
    const auto names_it = [&](const Item& item) {
      return lower(item.text) == "all" || matches_glob(item.text, invalid_call.name);
    };
    if (std::ranges::none_of(misuse_axis->items, names_it)) continue;
    Case corrupted = test_case;
    corrupted.invalid_call = invalid_call.name;
    corrupted.id += "/misuse=" + invalid_call.name;
    visit(std::move(corrupted));
    ++count;
  }
  return count;
}

// A file that fits no case would go untested, while the rest of its sweep passes.
class FileUses {
 public:
  void note(const Place* place, const std::string& label, size_t option, const std::string* cause) {
    if (place == nullptr) return;
    std::optional<InputError>& error =
        errors_.try_emplace({label, option}, InputError(*place, cause ? *cause : "")).first->second;
    if (cause == nullptr) error.reset();
  }

  void reject_idle_files() const {
    for (const auto& [file, error] : errors_) {
      if (error) throw InputError(*error);
    }
  }

 private:
  std::map<std::pair<std::string, size_t>, std::optional<InputError>> errors_;
};

int64_t copy_number(const Sweep& sweep) {
  const Axis* axis = sweep.find("copy");
  if (axis == nullptr) return 1;
  return parse_at(axis->place, [&] { return parse_integer(axis->only_value(), 1); });
}

}  // namespace

double count_combinations(const Sweep& sweep, const std::vector<const Op*>& ops) {
  // An operator has at most about this many ways to corrupt one call.
  constexpr double kInvalidCallsPerCase = 100;
  double total = 0;
  for (const Op* op : ops) {
    const std::vector<BoundAxis> axes = bind_axes(*op, sweep, ops.size() == 1);
    double count = sweep.find("misuse") != nullptr ? kInvalidCallsPerCase : 1;
    for (const BoundAxis& axis : axes) count *= static_cast<double>(Options::count(*op, axis));
    total += lack_of_size(*op, axes) ? 0 : count;
  }
  return total;
}

Expansion expand(const Sweep& sweep, const std::vector<const Op*>& ops,
                 const std::function<void(Case)>& visit) {
  const int64_t copy = copy_number(sweep);
  const std::function<void(Case)> visit_copy = [&](Case test_case) {
    if (copy > 1) test_case.id = id_of_copy(test_case.id, copy);
    visit(std::move(test_case));
  };
  Expansion expansion;
  FileUses file_uses;
  for (const Op* op : ops) {
    const std::vector<BoundAxis> bound = bind_axes(*op, sweep, ops.size() == 1);
    if (const OptionalError lack = lack_of_size(*op, bound)) {
      ++expansion.left_out[*lack];
      continue;
    }
    std::vector<Options> axes;
    axes.reserve(bound.size());
    size_t count = 1;
    for (const BoundAxis& axis : bound) count *= axes.emplace_back(*op, axis).size();
    std::vector<Choice> choices(op->arguments.size());
    for (size_t combination = 0; combination < count; ++combination) {
      size_t rest = combination;
      for (size_t i = axes.size(); i-- > 0; rest /= axes[i].size()) {
        axes[i].apply(rest % axes[i].size(), choices);
      }
      auto built = build_case(*op, choices);
      rest = combination;
      for (size_t i = axes.size(); i-- > 0; rest /= axes[i].size()) {
        const size_t option = rest % axes[i].size();
        file_uses.note(axes[i].place_of_file(option), bound[i].source->key->name, option,
                       std::get_if<std::string>(&built));
      }
      if (Case* test_case = std::get_if<Case>(&built)) {
        expansion.cases += visit_forms(std::move(*test_case), sweep.find("misuse"), visit_copy);
      } else {
        ++expansion.left_out[op->name + ": " + std::get<std::string>(built)];
      }
    }
  }
  file_uses.reject_idle_files();
  return expansion;
}

std::string id_of_copy(const std::string& id, int64_t copy) {
  return copy > 1 ? fmt::format("{}/copy={}", id, copy) : id;
}

std::string id_of_original(const std::string& id) { return id.substr(0, id.find("/copy=")); }

Sweep sweep_from_id(std::string_view id, const Keys& keys, const Place& place) {
  constexpr std::array kLeadingKeys = {"op", "dtype", "shape"};
  const std::vector<std::string> parts = split(id, "/");
  Sweep sweep(place);
  for (size_t i = 0; i < std::max(parts.size(), kLeadingKeys.size()); ++i) {
    const size_t equals = i < parts.size() ? parts[i].find('=') : 0;
    if ((i < kLeadingKeys.size()) != (equals == std::string::npos)) {
      throw InputError(place,
                       quote(id) + " is not a case id, which reads OP/DTYPE/SHAPE/KEY=VALUE");
    }
    const bool is_leading = i < kLeadingKeys.size();
    const std::string name = is_leading ? kLeadingKeys.at(i) : parts[i].substr(0, equals);
    sweep.add(make_axis(parse_key(keys, name, place, sweep),
                        parts[i].substr(is_leading ? 0 : equals + 1), place));
  }
  return sweep;
}

}  // namespace opgauge
