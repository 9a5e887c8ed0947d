#include "run/replay.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <unordered_map>

#include "base/log.h"
#include "base/text.h"

namespace opgauge {
namespace {

// Each setting of the timing that is not the default gives a text such as "rounds=3".
std::vector<std::string> timing_settings(const RunSettings& settings) {
  const RunSettings usual;
  std::vector<std::string> texts;
  if (settings.mode == Mode::kCheck) return texts;
  // Stating the rounds switches the default precision off.
  const bool states_rounds = settings.rounds != usual.rounds || std::isinf(settings.precision);
  if (states_rounds) texts.push_back(fmt::format("rounds={}", settings.rounds));
  if (std::isfinite(settings.precision) && (states_rounds || settings.precision != usual.precision))
    texts.push_back(fmt::format("precision={:g}%", 100 * settings.precision));
  if (settings.budget != usual.budget) texts.push_back("budget=" + format_number(settings.budget));
  return texts;
}

struct Replay {
  // The row's own case comes last, after any that it needs.
  std::vector<std::string> case_ids{};
  std::vector<Selection::Flag> settings{};
  std::map<std::string, std::vector<std::string>> flags{{"--device", {"0"}}};
};

Replay read_replay(const Record& row, const Place& place) {
  constexpr std::array kSettings = {"--seed", "--tolerance", "--mode", "--cache", "--timeout"};
  const std::vector<std::string> words = shell_words(row["replay"]);
  Replay replay;
  for (size_t i = 2; i < words.size(); i += 2) {
    const std::string& flag = words[i];
    const std::string value = i + 1 < words.size() ? words[i + 1] : "";
    if (flag == "--case") {
      replay.case_ids.push_back(value);
    } else if (flag == "--set") {
      const size_t equals = value.find('=');
      replay.settings.push_back({value.substr(0, equals), value.substr(equals + 1), place});
    } else if (std::ranges::count(kSettings, flag) > 0) {
      replay.settings.push_back({flag.substr(2), value, place});
    } else {
      if (flag == "--device") replay.flags[flag].clear();
      replay.flags[flag].push_back(value);
    }
  }
  if (replay.case_ids.empty())
    throw InputError(place,
                     row.text("case_id") + " has no replay command, which holds its settings");
  for (const std::string& other : split(row["other_verdicts"], " ")) {
    if (!other.empty())
      replay.settings.push_back({"tolerance", other.substr(0, other.rfind('=')), place});
  }
  return replay;
}

bool is_of_a_base_build(const Record& row, const Manifest& manifest) {
  const auto backend =
      std::ranges::find(manifest.backends, row["backend"], &Manifest::Backend::name);
  return !row.fails_the_run() && manifest.gate.is_only_a_base(backend - manifest.backends.begin());
}

}  // namespace

std::string replay_command(const PackedCase& packed, const RunSettings& settings,
                           const RemoteBackend& backend, std::span<const PackedCase> earlier) {
  const BackendOptions& options = backend.options();
  std::vector<std::string> words = {program_invocation_name, "run"};
  const auto add = [&](const char* flag, const std::string& value) {
    words.insert(words.end(), {flag, value});
  };
  for (const PackedCase& before : earlier) add("--case", before.id);
  add("--case", packed.id);
  std::set<std::pair<std::string, std::string>> named;
  const auto add_once = [&](const char* flag, const std::string& path) {
    if (!path.empty() && named.emplace(flag, path).second) add(flag, path);
  };
  const auto add_files = [&](const PackedCase& each) {
    for (const std::string& file : each.op->files) add_once("--operators", file);
    for (const std::string& plugin : each.op->plugins) add_once("--plugin", plugin);
    if (!each.op->goldens.empty() || !each.op->input_functions.empty())
      add_once("--python", options.python->program().value_or(""));
    if (!id_names_a_file(each)) return;
    const Case test_case = each.to_case();
    for (const DataFile* file : test_case.files()) add_once("--data-dir", file->base);
  };
  add_files(packed);
  std::ranges::for_each(earlier, add_files);
  add("--backend", backend.spec().argument);
  add("--seed", std::to_string(settings.seed));
  add("--tolerance", format_tolerance(settings.tolerances.front()));
  if (settings.mode != Mode::kBoth) add("--mode", kModeNames[settings.mode]);
  if (settings.cache != CacheMode::kCold) add("--cache", kCacheNames[settings.cache]);
  if (settings.timeout) add("--timeout", format_number(*settings.timeout));
  for (const std::string& setting : timing_settings(settings)) add("--set", setting);
  for (const std::string& floor : settings.floors.settings()) add("--set", floor);
  if (!packed.op->plugins.empty() && settings.plugin_level != RunSettings().plugin_level)
    add("--set", "plugin_level=" + kStyleNames[settings.plugin_level]);
  if (options.device != 0) add("--device", std::to_string(options.device));
  if (options.threads) add("--threads", std::to_string(*options.threads));
  if (options.contract) add("--contract", kContractNames[*options.contract]);
  if (options.allows_linked_ops) words.emplace_back("--allow-linked-ops");
  return shell_command(words);
}

FailedCases read_failed_cases(const std::string& path, const Encoding& encoding) {
  const StoredRun run = read_run(path, encoding);
  const Place place{run.name()};
  FailedCases failed{{}, {}, find_faults(run.manifest, Summary(run.records)).empty()};
  const Manifest manifest = run.manifest.value_or(Manifest());
  // A run holds each id once. A case takes the settings of its own first failure, if it has one.
  std::unordered_map<std::string, size_t> places;
  std::set<std::string> settled;
  for (const Record& row : run.records) {
    if (!row.has_failed() || is_of_a_base_build(row, manifest)) continue;
    const Replay replay = read_replay(row, place);
    for (const std::string& id : replay.case_ids) {
      if (places.try_emplace(id, failed.cases.size()).second)
        failed.cases.push_back({id, replay.settings, place});
    }
    if (settled.insert(replay.case_ids.back()).second)
      failed.cases[places[replay.case_ids.back()]].settings = replay.settings;
    for (const auto& [flag, values] : replay.flags) {
      for (const std::string& value : values) {
        if (std::ranges::count(failed.flags[flag], value) == 0) failed.flags[flag].push_back(value);
      }
    }
  }
  for (const std::string& fault : faults_beyond_rows(run))
    log_warning(fault + ", which a rerun does not cover");
  return failed;
}

}  // namespace opgauge
