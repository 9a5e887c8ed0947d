#include <fmt/format.h>

#include "analysis/acceptance/checks.h"
#include "analysis/acceptance/load_rates.h"
#include "base/statistics.h"

namespace opgauge {
namespace {

using enum CheckVerdict;

void judge_load_results(TestedCard& card, size_t kernel) {
  const CardRecord::LoadKernel& described = card.record.load_kernels[kernel];
  int64_t launches = 0;
  int64_t wrong = 0;
  double seconds = 0;
  std::string first_fault;
  for (const LoadSlice& slice : card.record.load) {
    const LoadSlice::Kernel& part = slice.kernels[kernel];
    seconds += slice.seconds;
    launches += part.launches;
    if (wrong == 0 && part.wrong_words != 0)
      first_fault = fmt::format("; the first was {}, by {:.1f} s", part.first_fault, seconds);
    wrong += part.wrong_words;
  }
  card.add({Stage::kLoad, described.is_a_product ? "wrong products" : "wrong elements",
            pass_if(wrong == 0), "0", std::to_string(wrong), "words",
            fmt::format("{:.3g} results of {} launches were compared on the {}{}",
                        double(launches) * double(described.elements), launches,
                        described.is_compared_on_the_card ? "card" : "host", first_fault)});
}

void judge_load_rate(TestedCard& card, size_t kernel, const LoadRates& rates) {
  // A sound card loses some of its boost as it warms up. This allows a fifth of the rate.
  constexpr double kWarmUpSlowdown = 0.25;
  const Order& order = card.host.order;
  const bool is_a_product = card.record.load_kernels[kernel].is_a_product;
  const std::string name = is_a_product ? "product" : "elementwise";

  card.hold({.stage = Stage::kLoad,
             .name = name + " rate",
             .verdict = kNoted,
             .unit = rates.curve().unit,
             .detail = rates.curve().case_id},
            rates.warm_rate(), order[is_a_product ? Limit::kMinTflops : Limit::kMinGbps]);
  if (const std::optional<double> longest = order[Limit::kMaxMedianUs]) {
    std::vector<double> medians;
    medians.reserve(card.record.load.size());
    for (const LoadSlice& slice : card.record.load)
      medians.push_back(slice.kernels[kernel].median_us);
    card.hold({.stage = Stage::kLoad, .name = name + " time", .verdict = kNoted, .unit = "us"},
              median(medians), longest, TestedCard::Bound::kAtMost);
  }

  // A shared host may pause for a moment.
  const double most_slow_seconds = std::max(1.0, std::round(rates.curve().seconds.back() / 100));
  card.hold({.stage = Stage::kLoad,
             .name = name + " slow time",
             .verdict = kNoted,
             .unit = "s",
             .detail = "under a third of its best rate"},
            rates.slow_seconds(), most_slow_seconds, TestedCard::Bound::kAtMost);

  CardCheck check{.stage = Stage::kLoad,
                  .name = name + " fall",
                  .verdict = kNotRun,
                  .unit = "%",
                  .detail = "the load was too short to show whether the rate sinks"};
  const std::optional<LoadRates::Fall> fall = rates.deepest_fall();
  if (!fall) return card.add(check);
  const double percent = std::round(100 * fall->share);
  const double allowed = std::round(100 - 100 / allowed_slowdown(kWarmUpSlowdown, rates.scatter()));
  check.detail = percent <= allowed
                     ? ""
                     : fmt::format("the rate sank, and was lowest from {:.1f} s to {:.1f} s",
                                   fall->from_seconds, fall->to_seconds);
  card.hold(check, percent, allowed, TestedCard::Bound::kAtMost);
}

void judge_busy_share(TestedCard& card) {
  constexpr double kLeastPercent = 90;
  double seconds = 0;
  double busy = 0;
  for (const LoadSlice& slice : card.record.load) {
    seconds += slice.seconds;
    busy += slice.busy_seconds;
  }
  const double percent = 100 * busy / seconds;
  CardCheck check{Stage::kLoad,
                  "busy",
                  kNoted,
                  "",
                  figure_text(percent),
                  "%",
                  fmt::format("of {:.0f} s", seconds)};
  if (std::ranges::all_of(card.record.load_kernels,
                          &CardRecord::LoadKernel::is_compared_on_the_card)) {
    check.ordered = "at least 90";
    check.verdict = percent >= kLeastPercent ? kPass : kNotRun;
    if (check.verdict == kNotRun)
      check.detail += "; the card or the host stalled, so this was no full load";
  } else {
    card.not_tested.emplace_back(
        "A full load: the backend lacks NeTensor or InplaceGtTensor, so the card waited while the "
        "host compared each result.");
  }
  card.add(check);
}

}  // namespace

void judge_load(TestedCard& card) {
  const CardRecord& record = card.record;
  if (record.load.empty()) return;
  const bool has_finished = record.has_finished(Stage::kLoad);
  for (size_t kernel = 0; kernel < record.load_kernels.size(); ++kernel) {
    const LoadRates rates(record, kernel);
    card.subject.curves.push_back(rates.curve());
    judge_load_results(card, kernel);
    if (has_finished) judge_load_rate(card, kernel, rates);
  }
  if (!has_finished) return;
  judge_busy_share(card);
  for (const bool is_a_product : {true, false}) {
    if (std::ranges::count(record.load_kernels, is_a_product,
                           &CardRecord::LoadKernel::is_a_product) > 0)
      continue;
    const std::string lack = is_a_product ? "the backend has no matrix product"
                                          : "the backend has no elementwise operator";
    card.hold({.stage = Stage::kLoad,
               .name = is_a_product ? "product rate" : "elementwise rate",
               .verdict = kNoted,
               .unit = is_a_product ? "TFLOP/s" : "GB/s",
               .detail = lack},
              std::nullopt, card.host.order[is_a_product ? Limit::kMinTflops : Limit::kMinGbps]);
    card.not_tested.push_back(fmt::format("{}: {}, so the load had only {}.",
                                          is_a_product ? "The matrix units" : "The vector units",
                                          lack, record.load_kernels.front().case_id));
  }
}

}  // namespace opgauge
