#include "cli/survey.h"

#include <fmt/format.h>

#include <set>

#include "base/output_file.h"
#include "base/text.h"
#include "ops/op.h"

namespace opgauge {
namespace {

std::string describe(const BackendInfo& info) {
  std::vector<std::string> facts = {info.soc, "contract " + kContractNames[info.contract]};
  if (info.device_count) facts.push_back(fmt::format("devices {}", *info.device_count));
  if (info.memory_bytes) facts.push_back("memory " + format_bytes(double(*info.memory_bytes)));
  for (const auto& [package, version] : info.versions) {
    facts.push_back(fmt::format("{} {}", package, version));
  }
  std::set<std::string> files;
  for (const auto& entry_point : info.entry_points) files.insert(entry_point.second);
  facts.push_back(fmt::format("{} of {} entry points{}{}", info.entry_points.size(),
                              all_ops().size(), files.empty() ? "" : " from ",
                              join({files.begin(), files.end()}, " ")));
  return printable(join(facts, "; "));
}

}  // namespace

ExitCode list_backends(const std::vector<BackendSpec>& named, const BackendOptions& options) {
  std::vector<BackendSpec> specs = named;
  if (specs.empty()) {
    for (const std::string& name : builtin_backends()) specs.push_back(parse_backend(name));
  }
  OutputFile output = OutputFile::standard_output();
  bool all_usable = true;
  for (const BackendSpec& spec : specs) {
    std::string state;
    try {
      state = "ready        " + describe(RemoteBackend(spec, options).info());
    } catch (const UnusableError& error) {
      state = "unavailable  " + replace_all(error.what(), "backend " + spec.label + ": ", "");
      all_usable = false;
    }
    output.write(fmt::format("{:<6}  {}\n", spec.label, state));
  }
  return all_usable || named.empty() ? ExitCode::kPassed : ExitCode::kUnusable;
}

}  // namespace opgauge
