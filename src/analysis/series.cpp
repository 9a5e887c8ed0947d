#include "analysis/series.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/backend_rows.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/statistics.h"
#include "base/text.h"
#include "model/case_patterns.h"

namespace opgauge {
namespace {

// A link such as runs/baseline names a run a second time, and the run's own name says more.
std::vector<std::string> each_run_once(const std::vector<std::string>& paths) {
  std::map<std::string, const std::string*> names;
  for (const std::string& path : paths) {
    const std::string*& name = names[real_path(path)];
    std::error_code ignored;
    const std::string link = path.substr(0, path.find_last_not_of('/') + 1);
    if (name == nullptr || !std::filesystem::is_symlink(link, ignored)) name = &path;
  }
  std::vector<std::string> distinct;
  for (const std::string& path : paths) {
    if (names[real_path(path)] == &path) distinct.push_back(path);
  }
  return distinct;
}

// A host's name is no part of its kind, since the runners of a CI service have a new one each time.
// Nor is a library's folder, which is often named after the build.
std::string machine_of(const BackendRows& backend, std::span<const BackendRows> all) {
  const auto file_of = [](const BackendRows& rows) {
    return rows.label().substr(rows.label().rfind('/') + 1);
  };
  const bool is_distinct = std::ranges::count(all, file_of(backend), file_of) == 1;
  std::string text = fmt::format("{} on {}", is_distinct ? file_of(backend) : backend.label(),
                                 (*backend.rows().front())["device_name"]);
  if (backend.description() == nullptr) return text;
  const Manifest::Host& host = backend.run().manifest.value().host;
  if (text.find(host.processor) == std::string::npos) text += ", " + printable(host.processor);
  if (host.cores) text += ", " + counted(*host.cores, "core");
  return text + ", " + counted(backend.description()->threads, "thread");
}

SeriesPoint point_of(const Record& row, size_t run) {
  std::vector<double> rounds = row.numbers("rounds_us");
  std::erase_if(rounds, [](double time) { return !std::isnormal(time) || time < 0; });
  for (double& time : rounds) time = std::log(time);
  const std::optional<Estimate> estimate = trimmed_mean(std::move(rounds));
  const auto time_in = [&](const char* column) {
    const double time = row.number(column).value_or(0);
    return std::isnormal(time) && time > 0 ? time : 0;
  };
  // Where the bits vary by launch, each run counts as one on other inputs.
  const uint64_t luck = row.may_vary_by_launch() ? run + 1 : 0;
  return {.run = run,
          .verdict = row.verdict(),
          .may_have_skipped_work = row.may_have_skipped_work(),
          .inputs = hash_text(luck, row.text("seed") + " " + row.text("unjudged")),
          .errors = ErrorFigures(row),
          .median_us = time_in("median_us"),
          .prepare_us = time_in("prepare_us"),
          .uncertainty = estimate ? estimate->standard_error : 0,
          .reason = row.is_wrong() || !row.has_run() ? row.text("reason") : ""};
}

class HistoryReader {
 public:
  explicit HistoryReader(const std::vector<std::string>& filters) : filters_(filters) {}

  void add(const StoredRun& run) {
    const std::vector<BackendRows> backends = BackendRows::chosen_from(run, std::nullopt, "");
    for (const BackendRows& backend : backends) {
      const std::string machine = machine_of(backend, backends);
      const std::string warm = machine + ", warm cache";
      for (const Record* row : backend.rows()) {
        const size_t index = note_machine((*row)["cache"] == "warm" ? warm : machine);
        filters_.note(row->text("case_id"));
        if (!is_wanted(row->text("case_id"))) continue;
        series_of(row->text("case_id"), index)
            .points.push_back(point_of(*row, history_.runs.size()));
      }
    }
    const Manifest manifest = run.manifest.value_or(Manifest());
    history_.runs.push_back({run.name(), printable(manifest.started), tags_text(manifest)});
    if (!run.manifest) return;
    for (const auto& [symbol, hash] : manifest.operators) {
      if (std::exchange(definitions_.try_emplace(symbol, hash).first->second, hash) == hash)
        continue;
      warn(fmt::format("{} has another definition of {}", run.name(), printable(symbol)));
    }
  }

  void warn(std::string warning) { history_.warnings.push_back(std::move(warning)); }

  History finish() && {
    std::erase_if(history_.series, [this](const Series& series) {
      return !is_wanted(series.case_id) ||
             std::ranges::count(series.points, Verdict::kSkipped, &SeriesPoint::verdict) ==
                 std::ssize(series.points);
    });
    // A CSV file alone has no time, and then the order of the arguments is all that is known.
    if (std::ranges::none_of(history_.runs, &std::string::empty, &HistoryRun::started))
      sort_by_time();
    return std::move(history_);
  }

 private:
  bool is_wanted(const std::string& id) const {
    return filters_.is_empty() || filters_.matches(id);
  }

  // The machine has had the run that is being added. The result is the machine's index.
  size_t note_machine(const std::string& machine) {
    std::vector<std::string>& machines = history_.machines;
    const size_t index = std::ranges::find(machines, machine) - machines.begin();
    if (index == machines.size()) machines.push_back(machine);
    history_.runs_of_machines.resize(machines.size());
    history_.runs_of_machines[index].insert(history_.runs.size());
    return index;
  }

  Series& series_of(const std::string& case_id, size_t index) {
    const auto [place, is_new] = places_.try_emplace({index, case_id}, history_.series.size());
    if (is_new) history_.series.push_back({case_id, index});
    return history_.series[place->second];
  }

  void sort_by_time() {
    const std::vector<HistoryRun> as_named = history_.runs;
    std::vector<size_t> order(as_named.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t run) { return as_named[run].started; });
    std::vector<size_t> ranks(order.size());
    for (size_t rank = 0; rank < order.size(); ++rank) {
      ranks[order[rank]] = rank;
      history_.runs[rank] = as_named[order[rank]];
    }
    for (std::set<size_t>& runs : history_.runs_of_machines) {
      for (const size_t run : std::exchange(runs, {})) runs.insert(ranks[run]);
    }
    for (Series& series : history_.series) {
      for (SeriesPoint& point : series.points) point.run = ranks[point.run];
      std::ranges::sort(series.points, {}, &SeriesPoint::run);
    }
  }

  CasePatterns filters_;
  History history_;
  std::map<std::pair<size_t, std::string>, size_t> places_;
  std::map<std::string, std::string> definitions_;
};

}  // namespace

History read_history(const std::vector<std::string>& paths, const std::vector<std::string>& filters,
                     const Encoding& encoding) {
  HistoryReader reader(filters);
  const std::vector<std::string> distinct = each_run_once(paths);
  size_t left_out = 0;
  for (const std::string& path : distinct) {
    try {
      reader.add(read_run(path, encoding));
    } catch (const InputError& error) {
      // One night that went wrong must not cost the history of a year.
      if (!is_present(path) || ++left_out == distinct.size()) throw;
      reader.warn(std::string("left out: ") + error.what());
    }
  }
  return std::move(reader).finish();
}

}  // namespace opgauge
