#include "cli/listing.h"

#include <fmt/format.h>

#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "model/row.h"
#include "report/text_table.h"

namespace opgauge {
namespace {

std::string role_of(const Argument& argument) {
  constexpr EnumNames<Role, 6> kRoles{
      "role", {"tensor", "tensor, in place", "output", "scalar", "int64", "double"}};
  const std::string role = kRoles[argument.role];
  return argument.has_value() ? role + ", default " + format_number(argument.default_value) : role;
}

Record describe(const PlannedCase& planned) {
  Row row{.test_case = planned.to_case(), .settings = planned.settings, .origin = planned.origin};
  if (!planned.is_runnable()) row.result.reason = *planned.origin->obstacle;
  std::vector<std::string> cells(columns().size());
  for (size_t i = 0; i < cells.size(); ++i) {
    if (columns()[i].describes_case) cells[i] = columns()[i].text_of(row);
  }
  return Record(std::move(cells));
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
  if (plan.left_out > 0) {
    log_info(fmt::format("{} cases; unsupported combinations left out: {}{}", plan.cases.size(),
                         plan.left_out, hint));
  }
  return true;
}

ExitCode list_cases(const Plan& plan, Format format) {
  for (const std::string& note : plan.left_out_notes) log_info(note);
  if (!report_plan(plan)) return ExitCode::kFailed;
  if (format == Format::kTable) {
    std::string text;
    for (const PlannedCase& planned : plan.cases) {
      text.append(planned.id).push_back('\n');
      if (planned.is_runnable()) continue;
      log_info(printable(fmt::format("{}: {} is skipped: {}", planned.origin->place.text(),
                                     quote(planned.origin->name), *planned.origin->obstacle)));
    }
    OutputFile::standard_output().write(text);
    return ExitCode::kPassed;
  }
  constexpr size_t kRecordsAtOnce = 64;
  RecordWriter writer(OutputFile::standard_output(), format, RecordWriter::Columns::kCaseOnly);
  std::vector<Record> records;
  for (const PlannedCase& planned : plan.cases) {
    records.push_back(describe(planned));
    if (records.size() == kRecordsAtOnce) writer.write(std::exchange(records, {}));
  }
  writer.write(records);
  writer.finish();
  return ExitCode::kPassed;
}

void list_ops() {
  std::vector<std::vector<std::string>> lines = {
      {"op", "entry point", "argument", "kind", "dtypes"}};
  for (const Op& op : all_ops()) {
    for (const Argument& argument : op.arguments) {
      const bool is_first = &argument == op.arguments.data();
      lines.push_back({is_first ? op.name : "", is_first ? op.symbol : "", argument.name,
                       role_of(argument), names_of(argument.dtypes)});
    }
  }
  const std::vector<bool> right(lines.front().size(), false);
  OutputFile::standard_output().write(join(align_columns(lines, right), "\n") + "\n");
}

}  // namespace opgauge
