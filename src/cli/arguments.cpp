#include "cli/arguments.h"

#include <algorithm>

#include "base/installation.h"
#include "base/numbers.h"
#include "base/text.h"

namespace opgauge {

Encoding Arguments::file_encoding() const {
  return encoding ? parse_at({"--encoding"}, [&] { return Encoding(*encoding); }) : Encoding();
}

std::vector<const Op*> Arguments::load_operator_files(Catalogue& catalogue) const {
  std::vector<const Op*> declared;
  for (auto path = operator_files.begin(); path != operator_files.end(); ++path) {
    // A file that is named twice is loaded once.
    if (std::find(operator_files.begin(), path, *path) != path ||
        std::ranges::count(files, *path) > 0)
      continue;
    std::ranges::copy(load_operators(*path, file_encoding(), catalogue),
                      std::back_inserter(declared));
  }
  return declared;
}

std::vector<std::string> Arguments::ops_to_show(Catalogue& catalogue) const {
  load_operator_files(catalogue);
  std::vector<std::string> names;
  for (const std::string& word : op_names) {
    // No operator has a point in its name, so such a word is a file.
    if (word.find('.') == std::string::npos) {
      names.push_back(word);
      continue;
    }
    for (const Op* op : load_operators(word, file_encoding(), catalogue))
      names.push_back(op->symbol);
  }
  return names;
}

Selection Arguments::selection(Catalogue& catalogue) const {
  Selection result{
      .declared = load_operator_files(catalogue), .case_ids = cases, .filters = filters};
  for (const std::string& name : files)
    result.files.push_back(load_config(find_config(name), file_encoding(), catalogue));
  if (battery) result.flags.push_back({"battery", "all", {"--battery"}});
  for (const auto& [key, texts] : keys) {
    for (const std::string& text : texts) result.flags.push_back({key, text, {"--" + key}});
  }
  for (const std::string& setting : settings) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos)
      throw InputError({"--set"}, quote(setting) + " is not KEY=VALUE");
    const std::string key = setting.substr(0, equals);
    result.flags.push_back({key, setting.substr(equals + 1), {"--set " + printable(key)}});
  }
  return result;
}

std::optional<Shard> Arguments::chosen_shard() const {
  if (!shard) return std::nullopt;
  return parse_at({"--shard"}, [&] { return parse_shard(*shard); });
}

Plan Arguments::plan(Catalogue& catalogue) const {
  const std::optional<Shard> part = chosen_shard();
  Plan result = plan_for(selection(catalogue), catalogue, backend_specs(), backend_options());
  if (part) keep_shard(result, *part);
  return result;
}

std::vector<BackendSpec> Arguments::backend_specs() const {
  std::vector<BackendSpec> specs;
  specs.reserve(backends.size());
  for (const std::string& text : backends) {
    specs.push_back(parse_at({"--backend"}, [&] { return parse_backend(text); }));
  }
  return specs;
}

BackendOptions Arguments::backend_options() const {
  constexpr int kMost = 4096;
  const auto integer = [](const char* flag, const std::string& text, int least) {
    return parse_at({flag}, [&] { return static_cast<int>(parse_integer(text, least, kMost)); });
  };
  BackendOptions options;
  options.allows_linked_ops = allows_linked_ops;
  if (command != Command::kRun || lower(device) != "all")
    options.device = integer("--device", device, 0);
  if (threads) options.threads = integer("--threads", *threads, 1);
  if (contract) {
    options.contract = parse_at({"--contract"}, [&] { return kContractNames.parse(*contract); });
  }
  return options;
}

Format Arguments::output_format() const {
  return parse_at({"--format"}, [&] { return kRunFormatNames.parse(format); });
}

std::optional<std::string> Arguments::folder() const {
  if (out && out->empty()) throw InputError({"--out"}, "the folder's name is empty");
  return out;
}

RunOptions Arguments::run_options(Catalogue& catalogue) const {
  const OutputOptions output{folder(), resume ? EarlierRun::kResume : earlier_run(),
                             output_format()};
  if (resume && !(out && output.has_folder()))
    throw InputError({"--resume"}, "name the run's folder with --out");
  if (resume && (force || soak))
    throw InputError({"--resume"}, "it does not go with --force or --soak");
  if (dump && !output.has_folder())
    throw InputError({"--dump"}, "it needs a run folder, so it does not go with --out none");
  const Gating gating = parse_at({"--gate"}, [&] { return kGatingNames.parse(gate); });
  // A job that has lost a --backend must not stay green.
  if (backends.size() < 2 && (gating == Gating::kOn || threshold || max_inconclusive)) {
    throw InputError({"command line"},
                     "--gate on, --threshold and --max-inconclusive need two builds; give "
                     "--backend twice, or use 'opgauge compare'");
  }
  std::optional<double> soak_seconds;
  if (soak) soak_seconds = parse_at({"--soak"}, [&] { return parse_seconds(*soak); });
  return {.catalogue = catalogue,
          .selection = selection(catalogue),
          .shard = chosen_shard(),
          .backends = backends.empty() ? std::vector{parse_backend("cpu")} : backend_specs(),
          .backend_options = backend_options(),
          .all_devices = lower(device) == "all",
          .gating = gating,
          .rules = gate_rules(),
          .output = output,
          .soak_seconds = soak_seconds,
          .shrink = shrink,
          .dump = dump,
          .command = words};
}

GateRules Arguments::gate_rules(GateRules defaults) const {
  GateRules rules = defaults;
  if (threshold)
    rules.threshold = parse_at({"--threshold"}, [&] { return parse_percent(*threshold, 10000); });
  if (max_inconclusive) {
    rules.max_inconclusive =
        parse_at({"--max-inconclusive"}, [&] { return parse_percent(*max_inconclusive, 100); });
  }
  return rules;
}

CompareOptions Arguments::compare_options() const {
  if (files.size() > 2)
    throw InputError({"command line"}, "compare takes BASE and NEW, or one run of two builds");
  return {.base = files.front(),
          .now = files.size() > 1 ? std::optional(files.back()) : std::nullopt,
          .base_backend = base_backend,
          .new_backend = new_backend,
          .encoding = file_encoding(),
          .rules = [this](const GateRules& defaults) { return gate_rules(defaults); }};
}

OutputOptions Arguments::comparison_output() const {
  const std::string name = lower(format) == "md" ? "markdown" : format;
  const Format chosen = parse_at({"--format"}, [&] { return kComparisonFormatNames.parse(name); });
  return {out == "none" ? std::nullopt : folder(), earlier_run(), chosen};
}

OutputOptions Arguments::merge_output() const {
  if (!out || out == "none") throw InputError({"--out"}, "name a folder for the merged run");
  return {folder(), earlier_run(), output_format()};
}

}  // namespace opgauge
