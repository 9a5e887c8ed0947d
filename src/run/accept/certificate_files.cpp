#include "run/accept/certificate_files.h"

#include "base/log.h"
#include "base/text.h"
#include "report/certificate_report.h"
#include "store/acceptance.h"

namespace opgauge {
namespace {

constexpr const char* kCertificatePage = "certificate.html";
constexpr const char* kCertificateCsv = "certificate.csv";

}  // namespace

FileDescriptor claim_certificate_folder(const std::filesystem::path& folder, EarlierRun earlier,
                                        bool keeps_measurements) {
  make_folder(folder);
  FileDescriptor lock = lock_folder(folder);
  // A run has a junit.xml of its own.
  if (is_present(folder / kResultsFile) || is_present(folder / kManifestFile))
    throw InputError({"--out"}, printable(folder.string()) + " holds a run; name another folder");
  std::vector<const char*> names = {kCertificatePage, kCertificateCsv, kJunitFile};
  if (!keeps_measurements)
    names.insert(names.end(), {kAcceptanceFile, kCommandFiles[0], kCommandFiles[1]});
  for (const char* name : names) {
    if (earlier == EarlierRun::kReplace) remove_file(folder / name);
    require_no_file(folder / name);
  }
  return lock;
}

// All are written before any is published, so that a full disk leaves no two that disagree.
void write_certificate(const Certificate& certificate, const std::filesystem::path& folder) {
  OutputFile page = OutputFile::draft(folder / kCertificatePage);
  OutputFile csv = OutputFile::draft(folder / kCertificateCsv);
  OutputFile junit = OutputFile::draft(folder / kJunitFile);
  page.write(certificate_page(certificate));
  csv.write(render_certificate(certificate, {Format::kCsv}));
  publish_junit(certificate_suites(certificate), junit);
  csv.publish();
  page.publish();
}

void print_certificate(const Certificate& certificate, const OutputOptions& output) {
  const TableView& view = output.view;
  std::vector<std::string> closing = problems_of(certificate);
  closing.push_back(lower(verdict_word(certificate.verdict())) + ": " +
                    count_of_cards(certificate));
  if (view.is_quiet && !certificate.is_accepted()) {
    for (const std::string& line : closing) log_error(line);
  }
  if (output.out)
    closing.push_back("certificate: " +
                      printable((std::filesystem::path(*output.out) / kCertificatePage).string()));
  OutputFile terminal = OutputFile::standard_output();
  terminal.write(render_certificate(certificate, view));
  if (view.format == Format::kTable && view.is_an_excerpt() && !view.is_quiet) {
    terminal.write("\n" + wrap_text(join(closing, "\n"), view.width));
  } else {
    log_info(join(closing, "\n"));
  }
}

}  // namespace opgauge
