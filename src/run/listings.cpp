#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "base/installation.h"
#include "base/log.h"
#include "base/text.h"
#include "config/keys.h"
#include "model/row.h"
#include "report/terminal_table.h"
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
        fmt::format("--filter and --exclude leave none of the {} cases; a pattern with wildcards "
                    "must match a whole id, as in '*fp16*'",
                    plan.filtered));
    return false;
  }
  for (const std::string& warning : plan.warnings) log_warning(warning);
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

bool list_cases(const Plan& plan, const TableView& view) {
  constexpr size_t kBlockBytes = 1 << 16;
  const std::vector<TableColumn> case_columns = record_columns(true);
  const bool is_bare = view.format == Format::kTable && view.columns.empty();
  TableView of_ids = view;
  of_ids.columns = {"case_id"};
  of_ids.has_header = false;
  ViewWriter writer(is_bare ? of_ids : view, case_columns, case_columns.size());
  for (const std::string& note : plan.left_out_notes) log_info(note);
  if (!report_plan(plan)) return false;
  OutputFile output = OutputFile::standard_output();
  if (is_bare && view.sort.empty()) {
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
  std::string text = writer.opening();
  for (const PlannedCase& planned : plan.cases) {
    text += writer.row(cells_for_listing(planned));
    if (text.size() > kBlockBytes) output.write(std::exchange(text, ""));
  }
  output.write(text + writer.closing());
  return true;
}

void list_backends(const std::vector<BackendSpec>& named, const BackendOptions& options,
                   const std::vector<int>& devices, const Catalogue& catalogue) {
  std::vector<BackendSpec> specs = named;
  if (specs.empty()) {
    for (const std::string& name : builtin_backends()) specs.push_back(parse_backend(name));
  }
  OutputFile output = OutputFile::standard_output();
  bool all_usable = true;
  for (const BackendSpec& spec : specs) {
    for (const int device : devices) {
      BackendOptions card = options;
      card.device = device;
      std::string state;
      try {
        state = "ready        " +
                describe_for_listing(RemoteBackend(spec, card, catalogue).info(), catalogue);
      } catch (const BackendError& error) {
        state = "unavailable  " + error.cause;
        all_usable = false;
      }
      const std::string label =
          devices.size() > 1 ? fmt::format("{}:{}", spec.label, device) : spec.label;
      output.write(
          wrap_text(fmt::format("{:<6}  {}", label, state), terminal_width(STDOUT_FILENO)));
    }
  }
  if (!all_usable && !named.empty()) throw ReportedAsUnusable();
}

void list_configs() {
  std::vector<RowCells> rows;
  for (const std::filesystem::path& path : shipped_configs()) {
    std::string line;
    std::getline(std::ifstream(path), line);
    // The vendor's formats have no comments.
    rows.push_back(
        {printable((path.extension() == ".yaml" ? path.stem() : path.filename()).string()),
         line.starts_with("# ") ? printable(line.substr(2))
                                : "An example of the vendor's TTK or ATK case files."});
  }
  OutputFile::standard_output().write(
      terminal_table({{"config"}, {"purpose"}}, rows, {terminal_width(STDOUT_FILENO)}));
}

void list_words(const std::string& kind, const Catalogue& catalogue) {
  enum class WordKind { kOps, kDtypes, kKeys, kColumns };
  constexpr EnumNames<WordKind, 4> kKinds{"kind of word", {"ops", "dtypes", "keys", "columns"}};
  std::vector<std::string> words;
  switch (parse_at({"command line"}, [&] { return kKinds.parse(kind); })) {
    case WordKind::kOps:
      for (const Op& op : catalogue.ops()) words.push_back(op.name);
      break;
    case WordKind::kDtypes:
      for (const DType dtype : all_dtypes()) words.push_back(name_of(dtype));
      break;
    case WordKind::kKeys:
      words = Keys(catalogue).names();
      break;
    case WordKind::kColumns:
      for (const TableColumn& column : viewable_columns({})) words.push_back(column.name);
  }
  OutputFile::standard_output().write(join(words, "\n") + "\n");
}

}  // namespace opgauge
