#include "analysis/history.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/change_points.h"
#include "analysis/comparer.h"
#include "base/statistics.h"
#include "base/text.h"

namespace opgauge {
namespace {

// The worst event comes first. The events up to kCreptSlower are bad news.
// clang-format off
enum class Event {
  kBeganToFail, kVanished, kLostAccuracy, kSlower, kCreptSlower,
  kMayBeSlower, kFailedFromTheStart, kFixed, kFaster, kCreptFaster, kNoChange,
};
constexpr EnumNames<Event, 11> kEventNames{"finding", {
    "began to fail", "vanished", "lost accuracy", "slower", "crept slower",
    "may be slower", "failed from the start", "fixed", "faster", "crept faster", "no change"}};
// clang-format on

struct SeriesEvent {
  Event event;
  const Series* series;
  // The change is first seen in `run`, and the case's run before it is `previous`.
  std::optional<size_t> run{};
  std::optional<size_t> previous{};
  std::string detail{};
  std::optional<double> before_us{};
  std::optional<double> after_us{};
};
using SeriesEvents = std::vector<SeriesEvent>;

void find_failures(const Series& series, SeriesEvents& events) {
  std::optional<size_t> previous;
  bool was_failing = false;
  bool was_running = false;
  for (const SeriesPoint& point : series.points) {
    const bool runs = point.verdict != Verdict::kSkipped;
    if (std::exchange(was_running, runs) && !runs)
      events.push_back(
          {Event::kVanished, &series, point.run, previous, "skipped: " + point.reason});
    const bool fails = point.verdict <= Verdict::kXfail;
    // A run that did not check the case cannot show that it is fixed.
    if (!runs || (point.verdict == Verdict::kUnchecked && was_failing)) continue;
    if (fails && !was_failing) {
      events.push_back({previous ? Event::kBeganToFail : Event::kFailedFromTheStart, &series,
                        point.run, previous, kVerdictNames[point.verdict] + ": " + point.reason});
    }
    if (!fails && was_failing) events.push_back({Event::kFixed, &series, point.run, previous});
    was_failing = fails;
    previous = point.run;
  }
}

// One run may be a part of the sweep, so a case must be missing from the last few.
void find_dropped_case(const Series& series, const std::set<size_t>& runs_of_machine,
                       SeriesEvents& events) {
  const SeriesPoint& last = series.points.back();
  const auto next = runs_of_machine.upper_bound(last.run);
  if (last.verdict != Verdict::kSkipped &&
      std::distance(next, runs_of_machine.end()) >= ptrdiff_t{kShortestLevel})
    events.push_back({Event::kVanished, &series, *next, last.run, "it has had no row since"});
}

// Each error is held against the least since the last loss, so that small losses add up. Where the
// inputs differ, errors vary by luck, so a loss must pass all earlier errors and must last.
void find_lost_accuracy(const Series& series, SeriesEvents& events) {
  std::vector<const SeriesPoint*> points;
  for (const SeriesPoint& point : series.points) {
    if (point.verdict == Verdict::kPass && !std::isnan(point.errors.max_ulp))
      points.push_back(&point);
  }
  std::map<uint64_t, ErrorFigures> least;
  std::optional<ErrorFigures> most;
  size_t level_start = 0;
  for (size_t i = 0; i < points.size(); ++i) {
    const SeriesPoint& point = *points[i];
    std::optional<std::string> growth;
    if (const auto alike = least.find(point.inputs); alike != least.end()) {
      growth = growth_of_error(alike->second, point.errors);
    } else if (most && i >= level_start + kShortestLevel && i + kShortestLevel <= points.size()) {
      const auto is_worse = [&](const SeriesPoint* later) {
        return growth_of_error(*most, later->errors).has_value();
      };
      if (std::ranges::all_of(std::span(points).subspan(i, kShortestLevel), is_worse))
        growth = growth_of_error(*most, point.errors);
    }
    if (growth) {
      events.push_back({Event::kLostAccuracy, &series, point.run, points[i - 1]->run, *growth});
      least.clear();
      most.reset();
      level_start = i;
    }
    ErrorFigures& best = least.try_emplace(point.inputs, point.errors).first->second;
    if (point.errors.max_ulp < best.max_ulp) best = point.errors;
    if (!most || point.errors.max_ulp > most->max_ulp) most = point.errors;
  }
}

// A kernel that fails may not have done the work, so its time counts only if it never passes.
std::vector<const SeriesPoint*> timed_points(const Series& series) {
  std::vector<const SeriesPoint*> points;
  for (const SeriesPoint& point : series.points) {
    if (point.median_us > 0) points.push_back(&point);
  }
  const auto is_doubtful = [](const SeriesPoint* point) { return point->may_have_skipped_work; };
  if (!std::ranges::all_of(points, is_doubtful)) std::erase_if(points, is_doubtful);
  return points;
}

void find_speed_changes(const History& history, const Series& series, double threshold,
                        SeriesEvents& events) {
  const std::vector<const SeriesPoint*> points = timed_points(series);
  if (points.empty()) return;
  const auto values_of = [&](auto value_of) {
    std::vector<double> values(points.size());
    std::ranges::transform(points, values.begin(), value_of);
    return values;
  };
  const auto add = [&](const std::vector<double>& times, double noise, const std::string& detail) {
    const auto [lasting, recent] = find_level_changes(times, std::log1p(threshold), noise);
    if (recent) {
      events.push_back({Event::kMayBeSlower, &series, points[recent->first]->run,
                        points[recent->first - 1]->run, "it is too recent to tell",
                        std::exp(recent->before), std::exp(recent->after)});
    }
    for (const LevelChange& change : lasting) {
      const bool is_slower = change.after > change.before;
      SeriesEvent event{is_slower ? Event::kSlower : Event::kFaster,
                        &series,
                        points[change.first]->run,
                        points[change.first - 1]->run,
                        detail,
                        std::exp(change.before),
                        std::exp(change.after)};
      if (change.is_creep()) {
        event.event = is_slower ? Event::kCreptSlower : Event::kCreptFaster;
        event.detail += fmt::format("{}a little at a time, up to {}", detail.empty() ? "" : "; ",
                                    history.runs[points[change.last]->run].name);
      }
      events.push_back(std::move(event));
    }
  };
  const std::vector<double> kernel =
      values_of([](const SeriesPoint* point) { return std::log(point->median_us); });
  const double noise = median(values_of(&SeriesPoint::uncertainty));
  add(kernel, noise, "");
  // As in a comparison, phase 1 counts by what it does to the time of a whole call.
  const double kernel_us = std::exp(median(kernel));
  add(values_of([&](const SeriesPoint* point) { return std::log(kernel_us + point->prepare_us); }),
      noise, "phase 1 has changed; the times are those of a whole call");
}

ComparisonTable::Row history_row(const History& history, const SeriesEvent& found) {
  using enum ComparisonTable::Tone;
  ComparisonTable::Tone tone = found.event <= Event::kCreptSlower ? kBad : kGood;
  if (found.event == Event::kMayBeSlower || found.event == Event::kFailedFromTheStart)
    tone = kDoubtful;
  if (found.event == Event::kNoChange) tone = kPlain;
  const HistoryRun run = found.run ? history.runs[*found.run] : HistoryRun();
  const HistoryRun previous = found.previous ? history.runs[*found.previous] : HistoryRun();
  return {
      tone,
      {kEventNames[found.event], found.series->case_id, run.name, run.tags, previous.name,
       number_cell(found.before_us), number_cell(found.after_us),
       found.after_us ? number_cell(*found.after_us / found.before_us.value()) : "",
       history.machines.size() > 1 ? history.machines[found.series->machine] : "", found.detail}};
}

void add_trends(ComparisonTable& table, const History& history) {
  for (const HistoryRun& run : history.runs)
    table.trend_runs.push_back({run.name, std::string(trim(run.started + " " + run.tags))});
  for (const Series& series : history.series) {
    ComparisonTable::Trend& trend = table.trends.emplace_back(
        ComparisonTable::Trend{series.case_id,
                               history.machines.size() > 1 ? history.machines[series.machine] : "",
                               std::vector<float>(history.runs.size()),
                               {}});
    for (const SeriesPoint& point : series.points) {
      trend.times_us[point.run] = static_cast<float>(point.median_us);
      if (point.verdict <= Verdict::kXfail) trend.failed_runs.push_back(point.run);
    }
  }
}

// A machine with few runs shows no change in speed, which must not pass for a steady speed.
void describe_machines(ComparisonTable& table, const History& history) {
  for (size_t i = 0; i < history.machines.size(); ++i) {
    const size_t runs = history.runs_of_machines[i].size();
    const std::string count = counted(int64_t(runs), "run");
    table.facts.emplace_back("Machine", fmt::format("{}: {}", history.machines[i], count));
    if (runs >= 2 * kShortestLevel) continue;
    table.warnings.push_back(fmt::format("{} has {}, and a change in speed takes {} to show",
                                         history.machines[i], count, 2 * kShortestLevel));
  }
}

std::string count_events(const SeriesEvents& events) {
  std::vector<std::string> counts;
  for (size_t i = 0; i < kEventNames.names.size(); ++i) {
    const auto count = std::ranges::count(events, Event(i), &SeriesEvent::event);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, kEventNames.names.at(i)));
  }
  return join(counts, ", ");
}

}  // namespace

ComparisonTable find_changes(const History& history, double threshold) {
  if (history.series.empty())
    throw InputError({"command line"}, "no case of these runs has run, or none matches --filter");
  SeriesEvents events;
  for (const Series& series : history.series) {
    const size_t earlier = events.size();
    find_failures(series, events);
    find_dropped_case(series, history.runs_of_machines[series.machine], events);
    find_lost_accuracy(series, events);
    find_speed_changes(history, series, threshold, events);
    if (events.size() == earlier) events.push_back({Event::kNoChange, &series});
  }
  // Within a kind of event, the latest comes first.
  std::ranges::stable_sort(events, {}, [](const SeriesEvent& found) {
    return std::pair(found.event, SIZE_MAX - found.run.value_or(0));
  });

  ComparisonTable table = start_table({"finding", "case_id", "run", "tags", "previous_run"},
                                      {"before_us", "after_us", "ratio"}, {threshold});
  table.columns.insert(table.columns.end() - 1, {"machine"});
  table.title = fmt::format("{}, from {} to {}", counted(std::ssize(history.runs), "run"),
                            history.runs.front().name, history.runs.back().name);
  table.summary = {count_events(events)};
  table.warnings = history.warnings;
  describe_machines(table, history);
  for (const SeriesEvent& found : events) table.rows.push_back(history_row(history, found));
  add_trends(table, history);
  return table;
}

}  // namespace opgauge
