#include "report/certificate_report.h"

#include <fmt/format.h>

#include "base/text.h"
#include "report/html/page.h"

namespace opgauge {
namespace {

// The text reads "0.5 GB/s, where at least 20 is required; and so on".
std::string finding_text(const CardCheck& check) {
  std::string text(trim(check.measured.empty() ? "" : check.measured + " " + check.unit));
  if (!check.ordered.empty())
    text = fmt::format("{}, where {} is required", text.empty() ? "not measured" : text,
                       check.ordered);
  return printable(text + (text.empty() || check.detail.empty() ? "" : "; ") + check.detail);
}

}  // namespace

std::string verdict_word(CheckVerdict verdict) {
  if (verdict == CheckVerdict::kPass) return "Accepted";
  return verdict == CheckVerdict::kFail ? "Rejected" : "Incomplete";
}

std::string count_of_cards(const Certificate& certificate) {
  int64_t hosts = 0;
  int64_t cards = 0;
  int64_t passed = 0;
  for (const Certificate::Subject& subject : certificate.subjects) {
    if (!subject.host.empty()) ++(subject.card ? cards : hosts);
    if (subject.card && subject.verdict() == CheckVerdict::kPass) ++passed;
  }
  return fmt::format(
      "{} of {} passed, on {}{}", passed, counted(cards, "card"), counted(hosts, "host"),
      passed == cards && !certificate.is_accepted() ? ", but a check of the hosts did not" : "");
}

std::vector<std::string> problems_of(const Certificate& certificate) {
  std::vector<std::string> lines;
  for (const CheckVerdict verdict : {CheckVerdict::kFail, CheckVerdict::kNotRun}) {
    for (const Certificate::Subject& subject : certificate.subjects) {
      // One cause often keeps several stages from running.
      std::string_view cause;
      for (const CardCheck& check : subject.checks) {
        if (check.verdict != verdict) continue;
        if (verdict == CheckVerdict::kNotRun && check.ordered.empty() &&
            std::exchange(cause, check.detail) == check.detail && !cause.empty())
          continue;
        lines.push_back(fmt::format("{}: {}: {}, {}: {}", kCheckVerdictNames[verdict],
                                    subject.name(), kStageNames[check.stage], printable(check.name),
                                    finding_text(check)));
      }
    }
  }
  return lines;
}

std::vector<TableColumn> overview_columns() {
  std::vector<TableColumn> columns = {{"host"}, {"card", true}};
  for (const std::string_view stage : kStageNames.names) columns.push_back({std::string(stage)});
  columns.push_back({"verdict"});
  return columns;
}

std::vector<RowCells> overview_rows(const Certificate& certificate) {
  std::vector<RowCells> rows;
  for (const Certificate::Subject& subject : certificate.subjects) {
    if (!subject.card) continue;
    RowCells& cells = rows.emplace_back(RowCells{subject.host, std::to_string(*subject.card)});
    for (size_t i = 0; i < kStageNames.names.size(); ++i) {
      const CheckVerdict verdict = subject.verdict(static_cast<Stage>(i));
      cells.push_back(verdict == CheckVerdict::kNoted ? "none" : kCheckVerdictNames[verdict]);
    }
    cells.push_back(lower(verdict_word(subject.verdict())));
  }
  return rows;
}

std::string render_certificate(const Certificate& certificate, const TableView& view) {
  if (view.format == Format::kHtml) return certificate_page(certificate);
  if (view.is_an_excerpt() && view.sort.empty())
    return table_for_people(view, overview_columns(), overview_rows(certificate));
  const std::vector<TableColumn> columns = {{"host"},     {"card", true}, {"stage"},
                                            {"check"},    {"verdict"},    {"ordered"},
                                            {"measured"}, {"unit"},       {"detail"}};
  ViewWriter writer(view, columns, columns.size());
  std::string text = writer.opening();
  for (const Certificate::Subject& subject : certificate.subjects) {
    for (const CardCheck& check : subject.checks) {
      text += writer.row({subject.host, subject.card ? std::to_string(*subject.card) : "",
                          kStageNames[check.stage], printable(check.name),
                          kCheckVerdictNames[check.verdict], printable(check.ordered),
                          printable(check.measured), check.unit, printable(check.detail)});
    }
  }
  return text + writer.closing();
}

std::vector<JunitSuite> certificate_suites(const Certificate& certificate) {
  std::vector<JunitSuite> suites;
  for (const Certificate::Subject& subject : certificate.subjects) {
    JunitSuite& suite = suites.emplace_back(JunitSuite{subject.name()});
    for (const CardCheck& check : subject.checks) {
      const std::string text = finding_text(check);
      std::string inside = "<system-out>" + escape_markup(text) + "</system-out>";
      if (check.verdict < CheckVerdict::kPass) {
        const bool is_failure = check.verdict == CheckVerdict::kFail;
        ++(is_failure ? suite.failures : suite.errors);
        inside = problem_xml(is_failure ? "failure" : "error", kCheckVerdictNames[check.verdict],
                             text, {text});
      }
      suite.append(
          test_case_xml(suite.name + "." + kStageNames[check.stage], check.name, 0, inside));
    }
  }
  return suites;
}

}  // namespace opgauge
