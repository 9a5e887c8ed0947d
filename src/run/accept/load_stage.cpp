#include <fmt/format.h>

#include <bit>

#include "analysis/acceptance/load_rates.h"
#include "base/hash.h"
#include "config/case_builder.h"
#include "ops/shapes.h"
#include "run/accept/stages.h"
#include "run/backend_run.h"

namespace opgauge {
namespace {

// The sizes follow from the kind of card and not from its speed, so that peers run the same cases.
struct LoadSizes {
  int64_t matrix_side;
  DTypes matrix_dtypes;
  int64_t elements;
};

LoadSizes load_sizes(const CardRecord& card, Product product) {
  using enum DType;
  constexpr uint64_t kLargeMemory = uint64_t{4} << 30;
  const uint64_t memory = card.memory_bytes.value_or(kLargeMemory);
  const bool is_a_processor =
      card.identity.shares_host_memory && (!is_ascend(product) || product == Product::kUnknown);
  if (memory >= kLargeMemory && !is_a_processor) return {4096, {kFp16, kBf16, kFp32}, 1 << 26};
  // A kernel holds about eight tensors, which then take half of the memory at most.
  const auto elements = std::clamp<int64_t>(int64_t(std::bit_floor(memory / 64)), 1 << 16, 1 << 22);
  return {256, {kFp32, kFp16, kBf16}, elements};
}

struct CheckedCase {
  Case test_case;
  // Each seed has a digest, for the record, and a checksum, for the worker.
  std::array<uint64_t, 2> digests{};
  std::array<uint64_t, 2> checksums{};

  SentCase sent() const { return {*test_case.op, test_case.id, pack(test_case).operands}; }
};

// Every input gets the shape. There is no result if the backend need not run the case.
std::optional<CheckedCase> checked_case(RemoteBackend& backend, const Op* op, DType dtype,
                                        const Shape& shape, uint64_t seeds) {
  if (op == nullptr || backend.info().may_lack(*op)) return std::nullopt;
  std::vector<Choice> choices(op->arguments.size());
  for (size_t i = 0; i < choices.size(); ++i) {
    if (op->arguments[i].is_read()) choices[i].shape = shape;
  }
  choices[op->first_tensor].dtype = dtype;
  const auto built = build_case(*op, choices);
  const Case* test_case = std::get_if<Case>(&built);
  if (test_case == nullptr) return std::nullopt;
  CheckedCase checked{*test_case};
  for (uint64_t seed = 1; seed <= seeds; ++seed) {
    BackendRun case_run(pack(*test_case), {.seed = seed, .mode = Mode::kCheck}, backend);
    const CaseResult& result = case_run.check();
    if (is_failure(result.verdict) || case_run.lacked_memory())
      throw UnusableError(test_case->id + ": " + result.reason);
    if (result.verdict != Verdict::kPass) return std::nullopt;
    checked.digests.at(seed - 1) = result.accuracy.value().digest;
    checked.checksums.at(seed - 1) = result.bits.value().plain;
  }
  return checked;
}

std::optional<CheckedCase> first_that_runs(RemoteBackend& backend,
                                           const std::vector<const Op*>& ops, const DTypes& dtypes,
                                           const Shape& shape) {
  for (const DType dtype : dtypes) {
    for (const Op* op : ops) {
      if (auto checked = checked_case(backend, op, dtype, shape, 2)) return checked;
    }
  }
  return std::nullopt;
}

// Two plain operators come first, and then any other whose one output follows from its inputs.
std::vector<const Op*> elementwise_candidates(const Catalogue& catalogue) {
  std::vector<const Op*> ops = {catalogue.find("add"), catalogue.find("lerps")};
  for (const Op& op : catalogue.ops()) {
    const auto outputs = std::ranges::count_if(op.arguments, &Argument::is_writable);
    if (op.is_elementwise && op.is_deterministic && outputs == 1 &&
        op.arguments[op.first_tensor].role == Role::kInput &&
        std::ranges::count(op.arguments, Role::kOutput, &Argument::role) == 1)
      ops.push_back(&op);
  }
  return ops;
}

std::vector<CheckedCase> comparison_for(RemoteBackend& backend, const Operand& output) {
  const Catalogue& catalogue = backend.catalogue();
  const Shape words = {element_count(output.shape) * int64_t(size_of(output.dtype)) / 4};
  const auto differs = checked_case(backend, catalogue.find("ne_tensor"), DType::kInt32, words, 1);
  const auto exceeds =
      checked_case(backend, catalogue.find("inplace_gt_tensor"), DType::kBool, words, 1);
  if (!differs || !exceeds) return {};
  return {*differs, *exceeds};
}

// A backend may have no product, but one that it has must take the load.
std::optional<CheckedCase> product_for(RemoteBackend& backend, const LoadSizes& sizes) {
  const std::vector<const Op*> ops = {backend.catalogue().find("mm"),
                                      backend.catalogue().find("matmul")};
  auto product =
      first_that_runs(backend, ops, sizes.matrix_dtypes, {sizes.matrix_side, sizes.matrix_side});
  for (const Op* op : ops) {
    if (product || backend.info().may_lack(*op)) continue;
    throw Card::StageObstacle(fmt::format("the backend has {0}, but refused it at {1}x{1}",
                                          op->symbol, sizes.matrix_side));
  }
  return product;
}

}  // namespace

void prepare_load(Card& card) {
  constexpr double kSetupTimeout = 300;
  RemoteBackend& backend = card.backend.value();
  const LoadSizes sizes = load_sizes(card.record(), backend.info().contract);
  const auto note_digests = [&](const CheckedCase& checked) {
    card.update([&](CardRecord& record) {
      record.digests[checked.test_case.id] =
          fmt::format("{:016x}", checked.digests[0] ^ mix(checked.digests[1]));
    });
  };
  LoadSetup setup;
  for (const std::optional<CheckedCase>& checked :
       {product_for(backend, sizes),
        first_that_runs(backend, elementwise_candidates(backend.catalogue()),
                        {DType::kFp32, DType::kFp16, DType::kInt32}, {sizes.elements})}) {
    if (!checked) continue;
    note_digests(*checked);
    const Case& work = checked->test_case;
    LoadSetup::Kernel& kernel =
        setup.kernels.emplace_back(LoadSetup::Kernel{checked->sent(), checked->checksums});
    for (const CheckedCase& step : comparison_for(backend, work.first_output())) {
      note_digests(step);
      kernel.comparison.push_back(step.sent());
    }
    const std::optional<double> flops = flop_count(work);
    card.update([&](CardRecord& record) {
      record.load_kernels.push_back({work.id, flops.has_value(),
                                     flops.value_or(work.traffic_bytes()), work.output_elements(),
                                     !kernel.comparison.empty()});
    });
  }
  if (setup.kernels.empty())
    throw Card::StageObstacle("the backend has no operator to load it with");
  backend.end_worker();
  card.ask<LoadIsReady>(setup, kSetupTimeout);
}

// The slices grow with the time, so that even a long load shows what the card did when it was cold.
void run_load(Card& card, double seconds) {
  constexpr double kSecondsToAnswer = 60;
  const double shortest_slice = std::min(0.25, seconds / 30);
  const double longest_slice = std::clamp(seconds / 100, shortest_slice, 10.0);
  double done = 0;
  for (int slices = 0; done < seconds || slices < LoadRates::kFewestSlices; ++slices) {
    const double length =
        std::clamp(std::min(done / 20, seconds - done), shortest_slice, longest_slice);
    const auto slice = card.ask<LoadSlice>(LoadTask{length}, length + kSecondsToAnswer);
    card.update([&](CardRecord& record) { record.load.push_back(slice); });
    done += slice.seconds;
    card.share_done = std::min(done / seconds, 1.0);
  }
  time_warm_transfers(card);
}

}  // namespace opgauge
