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

// `accept` leaves an empty folder where it cannot load the backend, and so does a node that is
// down.
Certificate certify_folders(const std::vector<std::string>& paths, double threshold) {
  std::vector<Acceptance> hosts;
  std::vector<std::string> silent_hosts;
  std::map<std::string, std::string> path_by_test;
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored) && std::filesystem::is_empty(path, ignored)) {
      silent_hosts.push_back(source_name(path));
      continue;
    }
    if (!is_present(acceptance_file_of(path))) {
      throw InputError({source_name(path)},
                       "this has no acceptance.json; name only folders of 'opgauge accept'");
    }
    const Acceptance& host = hosts.emplace_back(read_acceptance(acceptance_file_of(path)));
    const auto [earlier, is_new] =
        path_by_test.emplace(host.host.name + host.started + shell_command(host.command), path);
    if (!is_new)
      throw InputError({source_name(path)},
                       "this is the same test as " + source_name(earlier->second));
  }
  return certify_fleet(hosts, silent_hosts, threshold);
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
  // A glob such as rack/* may also name the folder of an earlier certificate of the rack.
  std::vector<std::string> paths = options.paths;
  std::erase_if(paths, [&](const std::string& path) {
    return output.out && real_path(path) == real_path(*output.out) &&
           !is_present(acceptance_file_of(path));
  });
  const Certificate certificate = certify_folders(paths, options.threshold);
  if (output.out) write_certificate(certificate, *output.out);
  print_certificate(certificate, output);
  return certificate.is_accepted();
}

}  // namespace opgauge
