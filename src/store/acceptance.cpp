#include "store/acceptance.h"

#include "formats/encoding.h"
#include "store/json_keys.h"

namespace opgauge {

// A figure that a verdict rests on is required, so that a damaged file cannot read as a sound card.
void list_keys(auto& keys, Order& order) {
  keys("name", order.name);
  keys("path", order.path);
  keys("sha256", order.sha256);
  keys.required("socs", order.socs);
  keys.required("limits", order.limits);
  keys.required("command", order.command);
}

void list_keys(auto& keys, CardIdentity& card) {
  keys("uuid", card.uuid);
  keys("pci_address", card.pci_address);
  keys("cores", card.cores);
  keys("vector_cores", card.vector_cores);
  keys.required("versions", card.versions);
  keys.required("shares_host_memory", card.shares_host_memory);
}

void list_keys(auto& keys, MemoryReport& memory) {
  keys.required("free_bytes", memory.free_bytes);
  keys.required("wanted_bytes", memory.wanted_bytes);
  keys.required("tested_bytes", memory.tested_bytes);
  keys("refusal", memory.refusal);
  keys("share_done", memory.share_done);
  keys.required("wrong_words", memory.wrong_words);
  keys("first_fault", memory.first_fault);
}

void list_keys(auto& keys, TransferRound& round) {
  keys.required("bytes", round.bytes);
  keys.required("h2d_gbps", round.h2d_gbps);
  keys.required("d2h_gbps", round.d2h_gbps);
  keys.required("roof_gbps", round.roof_gbps);
  keys.required("fault", round.fault);
}

void list_keys(auto& keys, LoadSlice::Kernel& kernel) {
  keys.required("launches", kernel.launches);
  keys.required("mean_us", kernel.mean_us);
  keys.required("median_us", kernel.median_us);
  keys.required("fast_us", kernel.fast_us);
  keys.required("cycle_median_us", kernel.cycle_median_us);
  keys.required("cycle_wall_us", kernel.cycle_wall_us);
  keys.required("host_wait", kernel.host_wait);
  keys.required("wrong_words", kernel.wrong_words);
  keys("first_fault", kernel.first_fault);
}

void list_keys(auto& keys, LoadSlice& slice) {
  keys.required("seconds", slice.seconds);
  keys.required("busy_seconds", slice.busy_seconds);
  keys.required("kernels", slice.kernels);
}

void list_keys(auto& keys, CardRecord::StageEnd& end) {
  keys.required("error", end.error);
  keys.required("obstacle", end.obstacle);
}

void list_keys(auto& keys, CardRecord::FailedCase& failed) {
  keys("case_id", failed.case_id);
  keys("reason", failed.reason);
  keys("replay", failed.replay);
}

void list_keys(auto& keys, CardRecord::Operators& operators) {
  keys("entry_points", operators.entry_points);
  keys.required("verdicts", operators.verdicts);
  keys.required("failures", operators.failures);
}

void list_keys(auto& keys, CardRecord::LoadKernel& kernel) {
  keys.required("case_id", kernel.case_id);
  keys.required("is_a_product", kernel.is_a_product);
  keys.required("work", kernel.work);
  keys.required("elements", kernel.elements);
  keys.required("is_compared_on_the_card", kernel.is_compared_on_the_card);
}

void list_keys(auto& keys, CardRecord& card) {
  keys.required("index", card.index);
  keys.required("soc", card.soc);
  keys("memory_bytes", card.memory_bytes);
  keys.required("identity", card.identity);
  keys.required("stages", card.stages);
  keys("memory", card.memory);
  keys.required("transfers", card.transfers);
  keys.required("operators", card.operators);
  keys.required("load_kernels", card.load_kernels);
  keys.required("load", card.load);
  keys.required("warm_transfers", card.warm_transfers);
  keys.required("digests", card.digests);
}

void list_keys(auto& keys, Acceptance::CommandRun& run) {
  keys.required("file", run.file);
  keys.required("exit_code", run.exit_code);
  keys("sha256", run.sha256);
}

void list_keys(auto& keys, Acceptance& run) {
  keys.required("format_version", run.format_version);
  keys("tool_version", run.tool_version);
  keys("command", run.command);
  keys.required("status", run.status);
  keys.required("started", run.started);
  keys("finished", run.finished);
  keys.required("host", run.host);
  keys("backend", run.backend);
  keys.required("libraries", run.libraries);
  keys.required("order", run.order);
  keys.required("load_seconds", run.load_seconds);
  keys.required("exclusions", run.exclusions);
  keys.required("command_runs", run.command_runs);
  keys.required("cards", run.cards);
}

namespace {

void require_whole(const Acceptance& acceptance) {
  const auto require = [](bool holds, const std::string& key) {
    if (!holds) throw ParseError("'" + key + "' lacks a part");
  };
  const auto is_timed = [](const LoadSlice::Kernel& kernel) {
    return std::min({kernel.mean_us, kernel.median_us, kernel.fast_us, kernel.cycle_median_us}) >
               0 &&
           kernel.launches > 0;
  };
  require(!acceptance.host.name.empty(), "host");
  require(!acceptance.cards.empty(), "cards");
  require(acceptance.status != kComplete || acceptance.order.command.empty() ||
              acceptance.command_runs.size() == 2,
          "command_runs");
  for (const auto& [key, limit] : acceptance.order.limits) kLimitNames.parse(key);
  for (const CardRecord& card : acceptance.cards) {
    double seconds = 0;
    for (const LoadSlice& slice : card.load) {
      require(!slice.kernels.empty() && slice.kernels.size() == card.load_kernels.size() &&
                  slice.seconds > 0 && std::ranges::all_of(slice.kernels, is_timed),
              "load");
      seconds += slice.seconds;
    }
    require(!card.has_finished(Stage::kLoad) || seconds >= acceptance.load_seconds, "load");
  }
}

}  // namespace

bool CardRecord::has_finished(Stage stage) const {
  const auto end = stages.find(kStageNames[stage]);
  return end != stages.end() && end->second.error.empty() && end->second.obstacle.empty();
}

std::string format_acceptance(const Acceptance& acceptance) { return stored_text(acceptance); }

Acceptance read_acceptance(const std::filesystem::path& file) {
  constexpr size_t kMaxBytes = 1 << 30;
  return parse_at({source_name(file)}, [&] {
    auto acceptance =
        parse_stored(read_text_file(file, kMaxBytes), kAcceptanceFile, kAcceptanceFormatVersion)
            .get<Acceptance>();
    require_whole(acceptance);
    return acceptance;
  });
}

}  // namespace opgauge
