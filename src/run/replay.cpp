#include "run/replay.h"

#include <cerrno>

#include "base/text.h"

namespace opgauge {

std::string replay_command(const Case& test_case, const RunSettings& settings,
                           const RemoteBackend& backend, const std::vector<std::string>& earlier) {
  const BackendOptions& options = backend.options();
  std::vector<std::string> words = {program_invocation_name, "run"};
  const auto add = [&](const char* flag, const std::string& value) {
    words.insert(words.end(), {flag, value});
  };
  for (const std::string& id : earlier) add("--case", id);
  add("--case", test_case.id);
  add("--backend", backend.spec().argument);
  add("--seed", std::to_string(settings.seed));
  add("--tolerance", format_tolerance(settings.tolerances.front()));
  if (settings.mode != Mode::kBoth) add("--mode", kModeNames[settings.mode]);
  if (settings.cache != CacheMode::kCold) add("--cache", kCacheNames[settings.cache]);
  if (settings.timeout) add("--timeout", format_number(*settings.timeout));
  for (const std::string& floor : settings.floors.settings()) add("--set", floor);
  if (options.device != 0) add("--device", std::to_string(options.device));
  if (options.threads) add("--threads", std::to_string(*options.threads));
  if (options.contract) add("--contract", kContractNames[*options.contract]);
  if (options.allows_linked_ops) words.emplace_back("--allow-linked-ops");
  return shell_command(words);
}

}  // namespace opgauge
