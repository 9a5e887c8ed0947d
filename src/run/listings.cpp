#include <fmt/format.h>

#include "base/log.h"
#include "base/text.h"
#include "model/row.h"
#include "run/commands.h"

namespace opgauge {
namespace {

RowCells cells_for_listing(const PlannedCase& planned) {
  Row row{.test_case = planned.to_case(), .settings = *planned.settings, .origin = planned.origin};
  if (!planned.is_runnable()) row.result.reason = *planned.origin->obstacle;
  RowCells cells;
  for (const Column& column : columns()) {
    if (column.describes_case) cells.push_back(printable(column.text_of(row)));
  }
  return cells;
}

std::string describe_for_listing(const BackendInfo& info, const Catalogue& catalogue) {
  std::vector<std::string> facts = {info.soc, "contract " + kContractNames[info.contract]};
  if (info.device_count) facts.push_back(fmt::format("devices {}", *info.device_count));
  if (info.memory_bytes) facts.push_back("memory " + format_bytes(double(*info.memory_bytes)));
  for (const auto& [package, version] : info.versions) {
    facts.push_back(fmt::format("{} {}", package, version));
  }
  std::set<std::string> files;
  for (const auto& entry_point : info.entry_points) files.insert(entry_point.second);
  facts.push_back(fmt::format("{} of {} entry points{}{}", info.entry_points.size(),
                              catalogue.ops().size(), files.empty() ? "" : " from ",
                              join({files.begin(), files.end()}, " ")));
  return printable(join(facts, "; "));
}

}  // namespace

bool report_plan(const Plan& plan, std::string_view hint) {
  if (plan.cases.empty()) {
    log_error(
        fmt::format("--filter matches none of the {} case ids; a glob must match a whole id, "
                    "as in '*fp16*'",
                    plan.filtered));
    return false;
  }
  if (!plan.unavailable.empty()) {
    log_info(
        fmt::format("{} left out, which the backend neither has nor is held to; see "
                    "'opgauge backends'",
                    counted(std::ssize(plan.unavailable), "operator")));
  }
  if (plan.left_out > 0) {
    log_info(fmt::format("{} cases; unsupported combinations left out: {}{}", plan.cases.size(),
                         plan.left_out, hint));
  }
  return true;
}

bool list_cases(const Plan& plan, Format format) {
  constexpr size_t kBlockBytes = 1 << 16;
  for (const std::string& note : plan.left_out_notes) log_info(note);
  if (!report_plan(plan)) return false;
  OutputFile output = OutputFile::standard_output();
  if (format == Format::kTable) {
    std::string text;
    for (const PlannedCase& planned : plan.cases) {
      text.append(planned.id).push_back('\n');
      if (planned.is_runnable()) continue;
      log_info(printable(fmt::format("{}: {} is skipped: {}", planned.origin->place.text(),
                                     quote(planned.origin->name), *planned.origin->obstacle)));
    }
    output.write(text);
    return true;
  }
  DataWriter writer(format, record_columns(true));
  std::string text = writer.opening();
  for (const PlannedCase& planned : plan.cases) {
    text += writer.row(cells_for_listing(planned));
    if (text.size() > kBlockBytes) output.write(std::exchange(text, ""));
  }
  output.write(text + writer.closing());
  return true;
}

void list_backends(const std::vector<BackendSpec>& named, const BackendOptions& options,
                   const Catalogue& catalogue) {
  std::vector<BackendSpec> specs = named;
  if (specs.empty()) {
    for (const std::string& name : builtin_backends()) specs.push_back(parse_backend(name));
  }
  OutputFile output = OutputFile::standard_output();
  bool all_usable = true;
  for (const BackendSpec& spec : specs) {
    std::string state;
    try {
      state = "ready        " +
              describe_for_listing(RemoteBackend(spec, options, catalogue).info(), catalogue);
    } catch (const BackendError& error) {
      state = "unavailable  " + error.cause;
      all_usable = false;
    }
    output.write(fmt::format("{:<6}  {}\n", spec.label, state));
  }
  if (!all_usable && !named.empty()) throw ReportedAsUnusable();
}

}  // namespace opgauge
