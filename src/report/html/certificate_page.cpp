#include <fmt/format.h>

#include <cmath>

#include "base/assets.h"
#include "base/text.h"
#include "report/certificate_report.h"
#include "report/html/page.h"

namespace opgauge {
namespace {

// The word's class gives it a colour. On paper, the word itself must be enough.
std::string verdict_markup(const std::string& word) {
  return fmt::format(R"(<span class="{}">{}</span>)", replace_all(lower(word), " ", "-"), word);
}

std::string element(std::string_view tag, const std::string& inside) {
  return fmt::format("<{0}>{1}</{0}>", tag, inside);
}

std::string bullets(const std::vector<std::string>& lines) {
  std::string html;
  for (const std::string& line : lines) html += element("li", escape_markup(line)) + "\n";
  return element("ul", html);
}

std::string facts_markup(const Facts& facts) {
  return facts.empty() ? "" : element("dl", fact_items(facts));
}

std::string overview_markup(const Certificate& certificate) {
  std::string headings;
  for (const TableColumn& column : overview_columns()) headings += element("th", column.name);
  std::string rows;
  for (const RowCells& cells : overview_rows(certificate)) {
    std::string row;
    for (size_t i = 0; i < cells.size(); ++i)
      row += element("td", i < 2 ? escape_markup(cells[i]) : verdict_markup(cells[i]));
    rows += element("tr", row) + "\n";
  }
  return element("table", element("thead", element("tr", headings)) + rows);
}

// The step is 1, 2 or 5 times a power of ten, and makes five intervals at most.
double tick_step(double largest) {
  const double power = std::pow(10, std::floor(std::log10(largest / 5)));
  for (const double factor : {1, 2, 5}) {
    if (largest <= 5 * factor * power) return factor * power;
  }
  return 10 * power;
}

// The rate's axis starts at 0, so that noise does not look like a fall.
std::string curve_markup(const Certificate::RateCurve& curve) {
  constexpr double kLeft = 44;
  constexpr double kWidth = 280;
  constexpr double kBottom = 96;
  constexpr double kHeight = 88;
  const double fastest = std::ranges::max(curve.rates);
  if (!std::isnormal(fastest) || fastest < 0) return "";
  const double rate_step = tick_step(fastest);
  const int rate_ticks = static_cast<int>(std::ceil(fastest / rate_step));
  const double end = curve.seconds.back();
  const auto x = [&](double seconds) { return kLeft + kWidth * seconds / end; };
  const auto y = [&](double rate) { return kBottom - kHeight * rate / (rate_step * rate_ticks); };
  std::string svg;
  for (int tick = 0; tick <= rate_ticks; ++tick) {
    svg += fmt::format(
        R"(<path class="grid" d="M{0} {1:.1f}h{2}"/><text x="{3}" y="{1:.1f}" dy="3" text-anchor="end">{4:g}</text>)",
        kLeft, y(tick * rate_step), kWidth, kLeft - 4, tick * rate_step);
  }
  for (int tick = 0; tick * tick_step(end) <= end; ++tick) {
    svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:g} s</text>)",
                       x(tick * tick_step(end)), kBottom + 13, tick * tick_step(end));
  }
  std::string steps = fmt::format("M{} {:.1f}", kLeft, y(curve.rates.front()));
  for (size_t i = 0; i < curve.rates.size(); ++i)
    steps += fmt::format("V{:.1f}H{:.1f}", y(curve.rates[i]), x(curve.seconds[i]));
  return fmt::format(
      R"(<figure><figcaption>{} of {}</figcaption><svg viewBox="0 0 344 114" role="img" aria-label="The rate over time">{}<path class="rate" d="{}"/></svg></figure>)",
      curve.unit, escape_markup(curve.case_id), svg, steps);
}

std::string subject_markup(const Certificate::Subject& subject) {
  std::string rows;
  std::optional<Stage> stage;
  for (const CardCheck& check : subject.checks) {
    const bool starts_a_stage = std::exchange(stage, check.stage) != check.stage;
    const std::string unit = check.measured.empty() ? "" : " " + check.unit;
    rows += fmt::format(
        "<tr{}><th>{}</th><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
        starts_a_stage ? R"( class="first")" : "", starts_a_stage ? kStageNames[check.stage] : "",
        escape_markup(check.name), escape_markup(check.ordered),
        escape_markup(check.measured + unit), verdict_markup(kCheckVerdictNames[check.verdict]),
        escape_markup(check.detail));
  }
  std::string curves;
  for (const Certificate::RateCurve& curve : subject.curves) curves += curve_markup(curve);
  return fmt::format(
      fmt::runtime(assets().at("certificate_subject.html")),
      fmt::arg("name", escape_markup(subject.name())),
      fmt::arg("verdict", subject.card ? verdict_markup(verdict_word(subject.verdict())) : ""),
      fmt::arg("rows", rows), fmt::arg("curves", curves),
      fmt::arg("facts", facts_markup(subject.facts)));
}

}  // namespace

std::string certificate_page(const Certificate& certificate) {
  constexpr size_t kMostProblems = 12;
  std::vector<std::string> problems = problems_of(certificate);
  if (const size_t count = problems.size(); count > kMostProblems) {
    problems.resize(kMostProblems);
    problems.push_back(fmt::format("The pages that follow have {} more.", count - kMostProblems));
  }
  std::string subjects;
  for (const Certificate::Subject& subject : certificate.subjects)
    subjects += subject_markup(subject);
  return fmt::format(
      fmt::runtime(assets().at("certificate.html")),
      fmt::arg("style", assets().at("certificate.css")),
      fmt::arg("title", escape_markup(certificate.title)),
      fmt::arg("verdict", verdict_markup(verdict_word(certificate.verdict()))),
      fmt::arg("count", count_of_cards(certificate)),
      fmt::arg("facts", facts_markup(certificate.facts)),
      fmt::arg("problems", problems.empty() ? "" : "<h2>Problems</h2>\n" + bullets(problems)),
      fmt::arg("overview", overview_markup(certificate)),
      fmt::arg("not_tested", bullets(certificate.not_tested)), fmt::arg("subjects", subjects));
}

}  // namespace opgauge
