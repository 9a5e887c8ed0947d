#include "config/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <unordered_map>
#include <variant>

#include "base/files.h"
#include "base/hash.h"
#include "base/installation.h"
#include "base/text.h"
#include "config/battery.h"
#include "config/expand.h"
#include "config/key_uses.h"
#include "config/settings_rules.h"
#include "model/case_patterns.h"

namespace opgauge {
namespace {

// A flag that is repeated adds to its axis.
Sweep sweep_of_flags(const std::vector<Selection::Flag>& flags, const Keys& keys) {
  Sweep sweep({"command line"});
  for (const Selection::Flag& flag : flags) {
    Sweep alone(flag.place);
    alone.add(make_axis(parse_key(keys, flag.key, flag.place, sweep), flag.value, flag.place));
    sweep.extend(alone.axes().front());
  }
  return sweep;
}

Sweep overriding_flags(const Selection& selection, const Keys& keys) {
  std::vector<Selection::Flag> flags = selection.flags;
  // So a user may add --rerun-failed to the first command, whose flags would change the cases.
  std::erase_if(flags, [&](const Selection::Flag& flag) {
    const Key* key = selection.reruns.empty() ? nullptr : keys.find(flag.key);
    return key != nullptr && std::ranges::count(SettingsRules::keys(), key->name) == 0 &&
           std::ranges::count(Requirements::keys(), key->name) == 0;
  });
  Sweep sweep = sweep_of_flags(flags, keys);
  sweep.look_for_data_in(selection.data_folders);
  return sweep;
}

std::string why_empty(const Expansion& expansion) {
  return expansion.left_out.empty() ? "no misuse has such a name; 'misuse: all' lists them"
                                    : expansion.left_out.begin()->first;
}

// The id depends only on the row's name, so it lasts when the file is moved or edited.
std::string id_of_skipped(const std::string& name) {
  constexpr size_t kLongest = 200;
  return "skipped/" + safe_name(name, kLongest);
}

// An id has a path as it was written, so configs in two folders may give two cases one id.
bool has_the_same_files(const PackedCase& a, const PackedCase& b) {
  if (!id_names_a_file(a)) return true;
  return std::ranges::equal(
      a.to_case().files(), b.to_case().files(),
      [](const auto* x, const auto* y) { return real_path(x->path()) == real_path(y->path()); });
}

// The planner reads every file once, and counts each sweep as it arrives. It expands nothing until
// all are read, so a limit or a bad key is reported without that wait.
class Planner {
 public:
  Planner(const Selection& selection, const Catalogue& catalogue, const Availability& is_available)
      : selection_(selection),
        catalogue_(catalogue),
        is_available_(is_available),
        keys_(catalogue),
        flags_(overriding_flags(selection, keys_)),
        flag_rules_(flags_, catalogue),
        flags_reshape_(std::ranges::any_of(flags_.axes(), [](const Axis& axis) {
          return axis.key->name == "op" || axis.key->name == "misuse" || !axis.key->is_general;
        })) {}

  Plan make() && {
    selection_.reruns.empty() ? read_selection() : read_reruns();
    std::exchange(key_uses_, {}).reject_idle_keys();
    if (selection_.filters.empty()) {
      plan_.cases.reserve(static_cast<size_t>(combinations_));
      index_by_id_.reserve(plan_.cases.capacity());
    }
    plan_.requirements.add_from(flags_);
    for (; !waiting_.empty(); waiting_.pop_front()) {
      std::visit([this](const auto& next) { add(next); }, waiting_.front());
    }
    plan_.filtered += static_cast<int64_t>(std::erase_if(
        plan_.cases, [this](const PlannedCase& planned) { return is_set_aside(planned); }));
    if (plan_.cases.empty() && plan_.filtered == 0)
      throw first_empty_.value_or(InputError(
          flags_.place(), "no case is left for this backend; --backend torch has every operator"));
    return std::move(plan_);
  }

 private:
  using Rows = std::vector<ImportedRow>;

  struct ChosenSweep {
    Sweep sweep;
    OpSelection selection;
    // A sweep of the battery tries more than an operator takes, so what it leaves out is no news.
    bool is_derived = false;
  };

  void read_selection() {
    std::vector<const Op*> declared = selection_.declared;
    std::optional<Sweep> defaults;
    for (const ConfigFile& file : selection_.files) {
      declared.insert(declared.end(), file.declared.begin(), file.declared.end());
      const bool is_shipped = is_shipped_config(file.path);
      Rows rows = read_config(file, keys_, flag_rules_.general().seed, [&](Sweep sweep) {
        // A file that defines operators need not sweep them.
        const bool is_bare =
            !file.declared.empty() && sweep.find("op") == nullptr && !has_size(sweep);
        if (is_bare) return void(defaults = std::move(sweep));
        if (!file.declared.empty()) name_ops(sweep, file.declared);
        keep(std::move(sweep), is_shipped);
      });
      for (const ImportedRow& row : rows) {
        if (flags_reshape_ && !row.origin.obstacle) count(chosen(sweep_of(row)));
      }
      if (!rows.empty()) waiting_.emplace_back(std::move(rows));
    }
    for (const std::string& id : selection_.case_ids) keep(sweep_of_id(id, {"--case"}));
    if (!waiting_.empty() || !plan_.unavailable.empty()) return;
    if (flags_.find("op") == nullptr && declared.empty())
      throw InputError(flags_.place(), "name a config file, or give --op and --shape");
    // With definitions and no shape, the battery runs.
    Sweep sweep = defaults.value_or(Sweep(flags_.place()));
    if (!declared.empty()) name_ops(sweep, declared);
    if (!declared.empty() && !has_size(flags_) && sweep.find("battery") == nullptr)
      sweep.add(make_axis(keys_.parse("battery"), "all", sweep.place()));
    keep(std::move(sweep));
  }

  void read_reruns() {
    for (const Selection::Rerun& rerun : selection_.reruns) {
      Sweep sweep = sweep_of_id(rerun.case_id, rerun.place);
      sweep.inherit(sweep_of_flags(rerun.settings, keys_));
      keep(std::move(sweep));
    }
  }

  Sweep sweep_of_id(const std::string& id, const Place& place) const {
    Sweep sweep = sweep_from_id(id, keys_, place);
    sweep.look_for_data_in(selection_.data_folders);
    return sweep;
  }

  static bool has_size(const Sweep& sweep) {
    return std::ranges::any_of(sweep.axes(), [](const Axis& axis) {
      return axis.key->takes_sizes || (axis.key->name == "data" && axis.gives_elements());
    });
  }

  void name_ops(Sweep& sweep, const std::vector<const Op*>& ops) const {
    if (sweep.find("op") != nullptr) return;
    Axis axis{&keys_.parse("op"), {}, sweep.place()};
    for (const Op* op : ops) axis.items.push_back({op->symbol, sweep.place()});
    sweep.add(std::move(axis));
  }

  ChosenSweep chosen(Sweep sweep, bool is_shipped = false) const {
    OpSelection selection = select_ops(sweep, catalogue_, is_available_, is_shipped);
    return {std::move(sweep), std::move(selection)};
  }

  void keep(Sweep sweep, bool is_shipped = false) {
    sweep.override_with(flags_);
    ChosenSweep whole = chosen(std::move(sweep), is_shipped);
    plan_.unavailable.merge(whole.selection.unavailable);
    if (whole.selection.ops.empty()) return;
    if (whole.sweep.find("battery") == nullptr) {
      count(whole);
      waiting_.emplace_back(std::move(whole));
      return;
    }
    note_keys(whole);
    for (const Op* op : whole.selection.ops) {
      OpSelection one{{op}, {}, {}};
      if (whole.selection.named.contains(op)) one.named.insert(op);
      if (OptionalError warning = battery_warning(*op, keys_)) plan_.warnings.push_back(*warning);
      for (Sweep& derived : battery_of(*op, whole.sweep, keys_))
        count(std::get<ChosenSweep>(
            waiting_.emplace_back(ChosenSweep{std::move(derived), one, true})));
    }
  }

  Sweep sweep_of(const ImportedRow& row) const {
    Sweep sweep = sweep_from_id(row.case_id, keys_, row.origin.place);
    sweep.override_with(flags_);
    return sweep;
  }

  void count(const ChosenSweep& chosen) {
    combinations_ += count_combinations(chosen.sweep, chosen.selection.ops);
    if (combinations_ > kMaxCombinations) {
      throw InputError(
          chosen.sweep.place(),
          fmt::format("this sweep takes the run past {} combinations", kMaxCombinations));
    }
    if (!chosen.is_derived) note_keys(chosen);
  }

  void note_keys(const ChosenSweep& chosen) {
    key_uses_.note(chosen.sweep, chosen.selection.ops, flags_.find("op") != nullptr);
  }

  void add(const ChosenSweep& chosen) {
    const Sweep& sweep = chosen.sweep;
    const std::vector<const Op*>& ops = chosen.selection.ops;
    plan_.requirements.add_from(sweep);
    const SettingsRules rules(sweep, catalogue_);
    const Expansion expansion = expand(sweep, ops, [&](const Case& test_case) {
      RunSettings settings = rules.for_case(test_case);
      settings.names_its_op = chosen.selection.named.contains(test_case.op);
      add_or_merge({pack(test_case), share(settings), test_case.storage_bytes()}, sweep.place());
    });
    if (!chosen.is_derived) note_left_out(sweep, expansion);
    if (expansion.cases > 0) return;
    const InputError error(sweep.place(), "this sweep yields no case; " + why_empty(expansion));
    if (!first_empty_) first_empty_ = error;
    // A flag such as --dtype, or a narrowed operator, may empty some sweeps of a file that is
    // sound.
    const auto is_narrowed = [](const Op* op) { return op->is_shipped && !op->files.empty(); };
    if (!flags_reshape_ && !chosen.is_derived && std::ranges::none_of(ops, is_narrowed))
      throw InputError(error);
  }

  void add(const Rows& rows) {
    for (const ImportedRow& row : rows) add(row);
  }

  void add(const ImportedRow& row) {
    const auto origin = std::make_shared<ImportSource>(row.origin);
    if (!origin->obstacle) {
      const auto [sweep, selection, is_derived] = chosen(sweep_of(row));
      const Expansion expansion = expand(sweep, selection.ops, [&](const Case& test_case) {
        RunSettings settings = flag_rules_.for_case(test_case, row.tolerance);
        if (flags_.find("plugin_level") == nullptr) settings.plugin_level = row.plugin_level;
        add_copy({pack(test_case), share(settings), test_case.storage_bytes(), origin});
      });
      if (expansion.cases > 0) return note_left_out(sweep, expansion);
      origin->obstacle = why_empty(expansion);
    }
    add_copy({{nullptr, id_of_skipped(origin->name)}, share(flag_rules_.general()), 0, origin});
  }

  std::shared_ptr<const RunSettings> share(const RunSettings& settings) const {
    const bool is_as_before = !plan_.cases.empty() && *plan_.cases.back().settings == settings;
    return is_as_before ? plan_.cases.back().settings : std::make_shared<RunSettings>(settings);
  }

  void note_left_out(const Sweep& sweep, const Expansion& expansion) {
    for (const auto& [reason, times] : expansion.left_out) {
      plan_.left_out += times;
      plan_.left_out_notes.push_back(
          fmt::format("{}: {} left out: {}", sweep.place().text(), times, reason));
    }
  }

  void add_or_merge(PlannedCase planned, const Place& place) {
    if (!passes_filter(planned)) return;
    const auto [entry, is_new] = index_by_id_.try_emplace(planned.id, plan_.cases.size());
    if (is_new) return plan_.cases.push_back(std::move(planned));
    PlannedCase& earlier = plan_.cases[entry->second];
    if (earlier.origin || !has_the_same_files(earlier, planned))
      return add_copy(std::move(planned));
    try {
      earlier.settings = share(merge_settings(*earlier.settings, *planned.settings));
    } catch (const ParseError& error) {
      throw InputError(place,
                       fmt::format("{} is also in an earlier sweep, {}", planned.id, error.what()));
    }
  }

  // Each imported row gets a result of its own. Copies are numbered before the filter, so the
  // filter changes no id.
  void add_copy(PlannedCase planned) {
    const std::string stem = planned.id;
    int64_t& copies = copies_[stem];
    do {
      planned.id = id_of_copy(stem, ++copies);
    } while (index_by_id_.contains(planned.id));
    if (!passes_filter(planned)) return;
    index_by_id_.emplace(planned.id, plan_.cases.size());
    plan_.cases.push_back(std::move(planned));
  }

  static std::string name_of_row(const PlannedCase& planned) {
    return planned.origin ? planned.origin->name : "";
  }

  // This spares the memory of most cases that the filter leaves out, and counts them.
  bool passes_filter(const PlannedCase& planned) {
    const std::string name = name_of_row(planned);
    if (selection_.on_case) selection_.on_case(planned.id, name);
    filters_.note(planned.id, name);
    exclusions_.note(planned.id, name);
    if (filters_.is_empty() || filters_.matches(planned.id, name)) return true;
    ++plan_.filtered;
    return false;
  }

  bool is_set_aside(const PlannedCase& planned) const {
    const std::string name = name_of_row(planned);
    return (!filters_.is_empty() && !filters_.matches(planned.id, name)) ||
           exclusions_.matches(planned.id, name);
  }

  const Selection& selection_;
  const Catalogue& catalogue_;
  const Availability& is_available_;
  Keys keys_;
  Sweep flags_;
  SettingsRules flag_rules_;
  bool flags_reshape_;
  std::deque<std::variant<ChosenSweep, Rows>> waiting_;
  double combinations_ = 0;
  KeyUses key_uses_;
  CasePatterns filters_{selection_.filters};
  CasePatterns exclusions_{selection_.exclusions};
  Plan plan_;
  std::unordered_map<std::string, size_t> index_by_id_;
  std::unordered_map<std::string, int64_t> copies_;
  std::optional<InputError> first_empty_;
};

}  // namespace

Plan make_plan(const Selection& selection, const Catalogue& catalogue,
               const Availability& is_available) {
  return Planner(selection, catalogue, is_available).make();
}

uint64_t fingerprint(const Plan& plan) {
  uint64_t hash = 0;
  for (const PlannedCase& planned : plan.cases) {
    hash = hash_settings(hash, planned.id, *planned.settings);
    if (planned.is_runnable() && !planned.op->plugins.empty())
      hash = hash_text(hash, kStyleNames[planned.settings->plugin_level]);
    if (planned.origin) hash = hash_text(hash, join(planned.origin->soc_series, " "));
  }
  return hash;
}

void keep_shard(Plan& plan, const Shard& shard) {
  if (shard.count > plan.cases.size()) {
    throw InputError({"--shard"},
                     fmt::format("{} cannot fill {} shards",
                                 counted(std::ssize(plan.cases), "case"), shard.count));
  }
  std::vector<PlannedCase> kept;
  for (size_t place = 0; place < plan.cases.size(); ++place) {
    PlannedCase& planned = plan.cases[place];
    if (shard_of(place, shard.count) == shard.index) {
      kept.push_back(std::move(planned));
    } else if (planned.is_runnable()) {
      plan.entry_points_elsewhere.insert(planned.op->symbol);
    }
  }
  plan.cases = std::move(kept);
}

}  // namespace opgauge
