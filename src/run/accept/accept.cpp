#include <fmt/format.h>

#include <deque>
#include <future>
#include <latch>

#include "analysis/acceptance/certify.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/status_line.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "report/certificate_report.h"
#include "run/accept/certificate_files.h"
#include "run/accept/order_command.h"
#include "run/accept/stages.h"
#include "store/host.h"

namespace opgauge {
namespace {

// This takes the cards of one host through the stages, and keeps the folder up to date.
class HostAcceptance {
 public:
  HostAcceptance(const AcceptOptions& options, std::filesystem::path folder, uint32_t cards)
      : options_(options),
        folder_(std::move(folder)),
        record_{.tool_version = OPGAUGE_VERSION,
                .command = options.command,
                .started = utc_now(),
                .host = describe_this_host(),
                .backend = options.backend.label,
                .order = options.order,
                .load_seconds = options.load_seconds,
                .exclusions = options.exclusions} {
    // A pipe cannot be read again.
    std::error_code ignored;
    if (std::filesystem::is_regular_file(options.order.path, ignored))
      record_.order.sha256 = sha256_of_file(options.order.path).value_or("");
    for (uint32_t i = 0; i < cards; ++i) cards_.emplace_back(static_cast<int>(i));
  }

  void run_stages() {
    save();
    // The first loading of a backend may log, so the cards are opened one by one.
    in_turns(Stage::kInventory, 1,
             [&](Card& card) { take_inventory(card, options_, cards_.size()); });
    const auto opened = std::ranges::find_if(cards_, [](Card& card) { return bool(card.backend); });
    const BackendInfo info = opened == cards_.end() ? BackendInfo() : opened->backend->info();
    record_.libraries =
        Manifest::Backend{.entry_points = info.entry_points, .libraries = hash_libraries(info)}
            .operator_libraries();
    const Plan plan = plan_short_sweep(options_, info);

    at_once(Stage::kMemory, [&](Card& card) { check_memory(card, cards_.size()); });
    // Cards may share a link to the host. By turns, they also meet the same noise.
    constexpr int kTransferRounds = 15;
    in_turns(Stage::kTransfers, kTransferRounds, time_transfer_round);
    at_once(Stage::kOperators, [&](Card& card) { check_operators(card, plan); });
    run_command();
    at_once(Stage::kLoad, [&](Card& card) { run_load(card, options_.load_seconds); }, prepare_load);
    run_command();
  }

  Certificate save(const std::string& status = kRunning) {
    record_.status = status;
    if (status != kRunning) record_.finished = utc_now();
    record_.cards.clear();
    for (const Card& card : cards_) record_.cards.push_back(card.record());
    OutputFile file = OutputFile::draft(folder_ / kAcceptanceFile);
    file.write(format_acceptance(record_));
    file.publish();
    Certificate certificate = certify_host(record_);
    write_certificate(certificate, folder_);
    since_saved_ = {};
    return certificate;
  }

  void hide_progress() { line_.hide(); }

 private:
  using Part = std::function<void(Card&)>;

  void in_turns(Stage stage, int rounds, const Part& part) {
    begin(stage);
    for (int round = 1; round <= rounds; ++round) {
      for (Card& card : cards_) {
        show_progress(stage);
        card.attempt(stage, [&] { part(card); });
        card.share_done = double(round) / rounds;
        if (round < rounds) continue;
        card.finish(stage);
        save();
      }
    }
  }

  // Each card has a thread, so one that hangs stops no other. All start `part` together.
  void at_once(Stage stage, const Part& part, const Part& preparation = [](Card&) {}) {
    begin(stage);
    std::latch prepared(std::ssize(cards_));
    const auto take_through = [&](Card& card) {
      try {
        card.attempt(stage, [&] { preparation(card); });
      } catch (const std::exception&) {
        prepared.count_down();
        throw;
      }
      prepared.arrive_and_wait();
      card.attempt(stage, [&] { part(card); });
      card.finish(stage);
    };
    std::vector<std::future<void>> threads;
    threads.reserve(cards_.size());
    for (Card& card : cards_)
      threads.push_back(std::async(std::launch::async, take_through, std::ref(card)));
    try {
      watch(stage, threads);
    } catch (const std::exception&) {
      for (Card& card : cards_) card.is_cancelled = true;
      throw;
    }
  }

  void watch(Stage stage, std::vector<std::future<void>>& threads) {
    constexpr double kSecondsBetweenSaves = 30;
    const auto has_ended = [](std::future<void>& thread) {
      return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    };
    while (!threads.empty()) {
      show_progress(stage);
      threads.front().wait_for(std::chrono::milliseconds(200));
      const auto ended = std::ranges::find_if(threads, has_ended);
      if (ended == threads.end() && since_saved_.seconds() < kSecondsBetweenSaves) continue;
      if (ended != threads.end()) {
        ended->get();
        threads.erase(ended);
      }
      save();
    }
  }

  void begin(Stage stage) {
    for (Card& card : cards_) card.share_done = 0;
    since_stage_began_ = {};
    line_.hide();
    log_info(fmt::format(
        "{} {}: {}{}", utc_now("%H:%M:%S UTC"), kStageNames[stage],
        counted(std::ssize(cards_), "card"),
        stage == Stage::kLoad ? fmt::format(" for {:g} s", options_.load_seconds) : ""));
  }

  // The time left is that of this stage and of the load. The stages between are short.
  void show_progress(Stage stage) {
    double done = 1;
    for (const Card& card : cards_) done = std::min<double>(done, card.share_done);
    double left = options_.load_seconds * (stage == Stage::kLoad ? 1 - done : 1);
    if (stage != Stage::kLoad && done > 0) left += since_stage_began_.seconds() * (1 - done) / done;
    line_.show(fmt::format("[{}/{}] {} {:.0f}%  {}{}", int(stage) + 1, kStageNames.names.size(),
                           kStageNames[stage], 100 * done, stage == Stage::kLoad ? "" : "at least ",
                           time_left_text(left)));
  }

  void run_command() {
    if (record_.order.command.empty()) return;
    line_.hide();
    log_info("running " + printable(record_.order.command));
    const char* file = kCommandFiles.at(record_.command_runs.size());
    const Acceptance::CommandRun run = run_order_command(record_.order.command, folder_ / file);
    throw_if_interrupted();
    record_.command_runs.push_back(run);
  }

  const AcceptOptions& options_;
  std::filesystem::path folder_;
  Acceptance record_;
  std::deque<Card> cards_;
  StatusLine line_;
  Stopwatch since_stage_began_;
  Stopwatch since_saved_;
};

}  // namespace

bool accept_cards(const AcceptOptions& options) {
  OutputOptions output = options.output;
  render_certificate({}, output.view);  // A bad column is refused before the hours of a load.
  // A mistyped path costs no old certificate, but a driver that has died does.
  const BackendFiles files = files_of(options.backend);
  FileDescriptor lock;
  if (output.out) lock = claim_certificate_folder(*output.out, output.earlier, false);
  defer_interrupts();
  const uint32_t cards = count_devices(files, options.backend.label);
  constexpr uint32_t kMostCards = 256;
  if (cards == 0 || cards > kMostCards)
    throw BackendError(options.backend.label, "it reports " + counted(cards, "device"));
  if (!output.out) output.out = make_dated_folder("accept-");

  HostAcceptance host(options, *output.out, cards);
  const auto conclude = [&](const std::string& status) {
    host.hide_progress();
    const Certificate certificate = host.save(status);
    print_certificate(certificate, output);
    return certificate.is_accepted();
  };
  try {
    host.run_stages();
  } catch (const Interrupted&) {
    conclude("interrupted");
    throw;
  } catch (const std::exception&) {
    conclude("aborted");
    throw;
  }
  return conclude(kComplete);
}

}  // namespace opgauge
