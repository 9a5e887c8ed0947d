// This is `opgauge fleet` on the folders of `opgauge accept`.
#include <algorithm>

#include "analysis/acceptance/certify.h"
#include "base/text.h"
#include "report/certificate_report.h"
#include "run/accept/certificate_files.h"
#include "run/accept/commands.h"

namespace opgauge {
namespace {

std::filesystem::path acceptance_file_of(const std::filesystem::path& path) {
  return path.filename() == kAcceptanceFile ? path : path / kAcceptanceFile;
}

std::vector<Acceptance> read_hosts(const std::vector<std::string>& paths) {
  std::vector<Acceptance> hosts;
  std::map<std::string, std::string> path_by_run;
  for (const std::string& path : paths) {
    if (!is_present(acceptance_file_of(path))) {
      throw InputError({source_name(path)},
                       "this has no acceptance.json; name only folders of 'opgauge accept'");
    }
    const Acceptance& host = hosts.emplace_back(read_acceptance(acceptance_file_of(path)));
    const std::string run = host.host.name + host.started + shell_command(host.command);
    const auto [earlier, is_new] = path_by_run.emplace(run, path);
    if (!is_new)
      throw InputError({source_name(path)},
                       "this is the same test as " + source_name(earlier->second));
  }
  return hosts;
}

}  // namespace

bool are_acceptances(const std::vector<std::string>& paths) {
  return std::ranges::any_of(
      paths, [](const std::string& path) { return is_present(acceptance_file_of(path)); });
}

bool join_acceptances(const JoinOptions& options) {
  const OutputOptions& output = options.output;
  render_certificate({}, output.view);  // A bad column is refused before a file is touched.
  FileDescriptor lock;
  // An old certificate must not outlive a command that fails.
  if (output.out) lock = claim_certificate_folder(*output.out, output.earlier, true);
  const Certificate certificate = certify_fleet(read_hosts(options.paths), options.threshold);
  if (output.out) write_certificate(certificate, *output.out);
  print_certificate(certificate, output);
  return certificate.is_accepted();
}

}  // namespace opgauge
