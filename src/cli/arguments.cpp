#include "cli/arguments.h"

#include <unistd.h>

#include <algorithm>

#include "base/files.h"
#include "base/installation.h"
#include "base/numbers.h"
#include "base/text.h"
#include "config/import/ttk_plugins.h"
#include "config/order_file.h"
#include "store/kept_build.h"

namespace opgauge {
namespace {

int small_integer(const char* flag, const std::string& text, int least) {
  constexpr int kMost = 4096;
  return parse_at({flag}, [&] { return static_cast<int>(parse_integer(text, least, kMost)); });
}

// Each use of the flag may hold a list.
std::vector<std::string> names_in(const std::vector<std::string>& lists) {
  return lists.empty() ? lists : split(join(lists, ","), ",");
}

std::string format_name(const std::string& format) {
  return lower(format) == "md" ? "markdown" : format;
}

}  // namespace

Encoding Arguments::file_encoding() const {
  return encoding ? parse_at({"--encoding"}, [&] { return Encoding(*encoding); }) : Encoding();
}

std::vector<const Op*> Arguments::load_operator_files(Catalogue& catalogue) const {
  std::vector<const Op*> declared;
  for (auto path = operator_files.begin(); path != operator_files.end(); ++path) {
    // A file that is named twice is loaded once.
    const auto is_it = [&](const std::string& other) {
      return real_path(other) == real_path(*path);
    };
    if (std::any_of(operator_files.begin(), path, is_it) || std::ranges::any_of(files, is_it))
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
  Selection result{.declared = load_operator_files(catalogue),
                   .case_ids = cases,
                   .data_folders = data_folders,
                   .filters = filters,
                   .exclusions = exclusions,
                   .reruns = reruns};
  // A variable that a script forgot to set would match every case.
  if (std::ranges::count(filters, "") + std::ranges::count(exclusions, "") > 0)
    throw InputError({"command line"}, "the pattern of --filter or --exclude is empty");
  for (const std::string& name : files)
    result.files.push_back(load_config(find_config(name), file_encoding(), catalogue));
  add_plugins(names_in(plugins), catalogue);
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
  BackendOptions options;
  options.allows_linked_ops = allows_linked_ops;
  if (wrapper && trim(*wrapper).empty())
    throw InputError({"--under"}, "name a command, such as gdb");
  options.wrapper = wrapper.value_or("");
  options.python = std::make_shared<PythonRunner>(python);
  options.device = devices().listed.front();
  if (threads) options.threads = small_integer("--threads", *threads, 1);
  if (contract) {
    options.contract = parse_at({"--contract"}, [&] { return kContractNames.parse(*contract); });
  }
  return options;
}

Devices Arguments::devices() const {
  if (!device) return {};
  if (command == Command::kRun && lower(*device) == "all") return {.is_all = true};
  Devices result{.listed = {}};
  for (const std::string& text : split(*device, ",")) {
    const int index = small_integer("--device", text, 0);
    if (std::ranges::count(result.listed, index) > 0)
      throw InputError({"--device"}, quote(text) + " is named twice");
    result.listed.push_back(index);
  }
  if (result.listed.empty()) throw InputError({"--device"}, "name a device");
  return result;
}

TableView Arguments::view(Format chosen) const {
  return {
      chosen, names_in(columns), names_in(sort), !no_header, quiet, terminal_width(STDOUT_FILENO)};
}

TableView Arguments::run_view() const {
  TableView result =
      view(parse_at({"--format"}, [&] { return kRunFormatNames.parse(format_name(format)); }));
  require_known_columns(result);
  return result;
}

std::map<std::string, std::string> Arguments::parsed_tags() const {
  std::map<std::string, std::string> result;
  for (const std::string& tag : tags) {
    const size_t equals = tag.find('=');
    // A space or a comma would keep --columns from naming the key.
    if (equals == 0 || equals == std::string::npos || tag.find_first_of(" ,") < equals)
      throw InputError({"--tag"}, quote(tag) + " is not KEY=VALUE, with one word as its key");
    if (!result.emplace(tag.substr(0, equals), tag.substr(equals + 1)).second)
      throw InputError({"--tag"}, quote(tag.substr(0, equals)) + " is given twice");
  }
  return result;
}

std::vector<KnownFailure> Arguments::known_failures(const Selection& chosen) const {
  std::vector<KnownFailure> all;
  for (const ConfigFile& file : chosen.files) {
    if (file.known_failures) std::ranges::copy(*file.known_failures, std::back_inserter(all));
  }
  for (const std::string& path : known_failure_files)
    std::ranges::move(load_known_failures(path, file_encoding()), std::back_inserter(all));
  return all;
}

Arguments Arguments::with_failed_cases(const FailedCases& failed) const {
  Arguments result = *this;
  result.reruns = failed.cases;
  std::map<std::string, std::vector<std::string>> flags = failed.flags;
  std::ranges::copy(flags["--operators"], std::back_inserter(result.operator_files));
  std::ranges::copy(flags["--plugin"], std::back_inserter(result.plugins));
  std::ranges::copy(flags["--data-dir"], std::back_inserter(result.data_folders));
  if (!python && flags.contains("--python")) result.python = flags["--python"].front();
  if (!backends.empty()) return result;
  result.backends = flags["--backend"];
  // A gate between these backends would excuse what they both fail.
  if (!gate) result.gate = "off";
  if (!device) result.device = join(flags["--device"], ",");
  if (!threads && flags.contains("--threads")) result.threads = flags["--threads"].front();
  if (!contract && flags.contains("--contract")) result.contract = flags["--contract"].front();
  result.allows_linked_ops |= flags.contains("--allow-linked-ops");
  return result;
}

std::optional<std::string> Arguments::folder() const {
  if (out && out->empty()) throw InputError({"--out"}, "the folder's name is empty");
  return out;
}

RunOptions Arguments::run_options(Catalogue& catalogue) const {
  const OutputOptions output{folder(), resume ? EarlierRun::kResume : earlier_run(), run_view()};
  if (resume && !(out && output.has_folder()))
    throw InputError({"--resume"}, "name the run's folder with --out");
  if (resume && (force || soak))
    throw InputError({"--resume"}, "it does not go with --force or --soak");
  if (dump && !output.has_folder())
    throw InputError({"--dump"}, "it needs a run folder, so it does not go with --out none");
  const Gating gating =
      parse_at({"--gate"}, [&] { return kGatingNames.parse(gate.value_or("auto")); });
  // A job that has lost a --backend must not stay green.
  if (backends.size() < 2 &&
      (gating == Gating::kOn || (!baseline && (threshold || max_inconclusive)))) {
    throw InputError({"command line"},
                     "--gate on, --threshold and --max-inconclusive need two builds; give "
                     "--backend twice or --baseline, or use 'opgauge compare'");
  }
  if (base_backend && !baseline) throw InputError({"--base-backend"}, "it needs --baseline");
  double kept_bytes = keep_build ? 0 : kDefaultKeptBytes;
  if (keep_build && *keep_build != "0")
    kept_bytes = parse_at({"--keep-build"}, [&] { return parse_bytes(*keep_build); });
  std::optional<BaselineOptions> held_to;
  if (baseline) held_to = {*baseline, base_backend, file_encoding()};
  const Selection chosen = selection(catalogue);
  std::optional<double> soak_seconds;
  if (soak) soak_seconds = parse_at({"--soak"}, [&] { return parse_seconds(*soak); });
  return {.catalogue = catalogue,
          .selection = chosen,
          .shard = chosen_shard(),
          .backends = backends.empty() ? std::vector{parse_backend("cpu")} : backend_specs(),
          .backend_options = backend_options(),
          .devices = devices(),
          .gating = gating,
          .rules = gate_rules(),
          .output = output,
          .soak_seconds = soak_seconds,
          .shrink = shrink,
          .dump = dump,
          .fails_fast = fail_fast,
          .baseline = held_to,
          .kept_bytes = kept_bytes,
          .known_failures = known_failures(chosen),
          .tags = parsed_tags(),
          .command = words};
}

AcceptOptions Arguments::accept_options(const Catalogue& catalogue) const {
  // With a default, a forgotten flag would give a certificate for the host's processor.
  if (backends.size() != 1)
    throw InputError({"--backend"}, "name one backend, such as ascend or cuda");
  if (out == "none") throw InputError({"--out"}, "name a folder for the certificate");
  if (std::ranges::count(exclusions, "") > 0)
    throw InputError({"--exclude"}, "the pattern is empty");
  const Format chosen =
      parse_at({"--format"}, [&] { return kRunFormatNames.parse(format_name(format)); });
  return {.catalogue = catalogue,
          .order = order ? load_order(*order, file_encoding()) : Order(),
          .backend = backend_specs().front(),
          .backend_options = backend_options(),
          .load_seconds = parse_at({"--duration"},
                                   [&] { return parse_seconds(duration.value_or(kDefaultLoad)); }),
          .exclusions = exclusions,
          .output = {folder(), earlier_run(), view(chosen)},
          .command = words};
}

JoinOptions Arguments::join_options() const {
  if (max_inconclusive)
    throw InputError({"--max-inconclusive"}, "it does not apply to folders of 'opgauge accept'");
  return {files, gate_rules({kFleetThreshold}).threshold, comparison_output()};
}

GateRules Arguments::gate_rules(GateRules defaults) const {
  GateRules rules = defaults;
  if (threshold)
    rules.threshold = parse_at({"--threshold"}, [&] { return parse_percent(*threshold, 10000); });
  if (max_inconclusive) {
    rules.max_inconclusive =
        parse_at({"--max-inconclusive"}, [&] { return parse_percent(*max_inconclusive, 100); });
    rules.counts_every_inconclusive = true;
  }
  return rules;
}

CompareOptions Arguments::compare_options() const {
  return {.runs = files,
          .base_backend = base_backend,
          .new_backend = new_backend,
          .encoding = file_encoding(),
          .rules = [this](const GateRules& defaults) { return gate_rules(defaults); }};
}

OutputOptions Arguments::comparison_output() const {
  const Format chosen =
      parse_at({"--format"}, [&] { return kComparisonFormatNames.parse(format_name(format)); });
  return {out == "none" ? std::nullopt : folder(), earlier_run(), view(chosen)};
}

OutputOptions Arguments::merge_output() const {
  if (!out || out == "none") throw InputError({"--out"}, "name a folder for the merged run");
  return {folder(), earlier_run(), run_view()};
}

}  // namespace opgauge
