#include "timing/workload.h"

#include <fmt/format.h>

#include "base/hash.h"

namespace opgauge {
namespace {

constexpr size_t kPageBytes = 4096;

void fill_with_noise(const Device& device, const DeviceBuffer& buffer) {
  static const std::vector<uint64_t> noise = [] {
    std::vector<uint64_t> words(1 << 15);
    for (size_t i = 0; i < words.size(); ++i) words[i] = random_word(0, i);
    return words;
  }();
  const size_t filled = std::min(buffer.size(), noise.size() * sizeof(uint64_t));
  device.upload(buffer.data(), std::as_bytes(std::span(noise)).first(filled));
  device.enqueue_repeat({buffer.data(), buffer.size()}, filled);
}

// Both buffers are counted before either is touched, since a host hands out more than it has.
size_t checked_size(const Device& device, size_t bytes) {
  device.require_free(2.0 * double(bytes));
  return bytes;
}

}  // namespace

OperatorWorkload::Slot::Slot(const Backend& backend, const Case& test_case, uint64_t seed)
    : tensors(backend, test_case, seed),
      call(backend, test_case, tensors.addresses(), PreparedCall::Executor::kRepeatable),
      workspace(backend, test_case) {
  workspace.fit(call);
}

// The check made its checksums under the first filler, so an element that is never written differs.
OperatorWorkload::OperatorWorkload(const Backend& backend, const Case& test_case, uint64_t seed,
                                   size_t slots, std::optional<CheckedBits> bits, ValueJudge judge)
    : backend_(backend), case_(test_case), bits_(bits), judge_(std::move(judge)) {
  CaseTensors& first = slots_.emplace_back(backend, test_case, seed).tensors;
  first.fill(kSecondFiller);
  while (slots_.size() < slots) {
    slots_.emplace_back(backend, test_case, seed).tensors.enqueue_copy_from(first);
  }
  for (const Operand* output : first.outputs()) {
    if (!output->overwrites_an_input()) continue;
    pristine_.try_emplace(output, backend.device(), output->dtype, output->view(), std::nullopt)
        .first->second.enqueue_copy_from(first[*output]);
  }
  // The first launch loads code and maps the output's pages.
  for (Slot& slot : slots_) slot.call.launch(slot.workspace.address());
}

void OperatorWorkload::restore(size_t slot, Restoring how) {
  CaseTensors& tensors = slots_[slot].tensors;
  for (const Operand* output : tensors.outputs()) {
    DeviceTensor& tensor = tensors[*output];
    if (output->overwrites_an_input()) {
      tensor.enqueue_copy_from(pristine_.at(output));
    } else if (how == Restoring::kNow) {
      tensor.fill(kSecondFiller);
    } else {
      how == Restoring::kQueued ? tensor.enqueue_blank() : tensor.enqueue_blank_ends();
    }
  }
}

void OperatorWorkload::launch(size_t slot) {
  slots_[slot].call.launch(slots_[slot].workspace.address());
  slots_[slot].is_checked = false;
}

void OperatorWorkload::check() {
  for (Slot& slot : slots_) {
    if (bits_ && !slot.is_checked) require_bits(slot, Variation::kNone, "a timed launch");
  }
}

void OperatorWorkload::check_on_other_data() {
  if (!bits_) return;
  if (const OptionalError change = slots_.front().tensors.find_changed_input()) {
    throw TimingFault(FailureKind::kInputChanged, *change + ", by a timed launch");
  }
  if (bits_->varied == bits_->plain) return;
  slots_.front().tensors.refill(kSecondFiller, Variation::kMiddle);
  launch(0);
  require_bits(slots_.front(), Variation::kMiddle, "a launch on other data after the timed ones");
}

void OperatorWorkload::require_bits(Slot& slot, Variation variation, std::string_view which) const {
  slot.is_checked = true;
  std::vector<OutputScan> scans;
  bool is_unwritten = false;
  for (const Operand* output : slot.tensors.outputs()) {
    const OutputScan& scan =
        scans.emplace_back(scan_output(*output, slot.tensors[*output], kSecondFiller));
    if (scan.stray_write) {
      throw TimingFault(FailureKind::kGuard,
                        fmt::format("{} was written {}, by {}", output->argument->name,
                                    *scan.stray_write, which));
    }
    is_unwritten |= scan.still_filler == element_count(output->shape);
  }
  if (checksum_of(scans) == (variation == Variation::kNone ? bits_->plain : bits_->varied)) return;
  if (is_unwritten)
    throw TimingFault(FailureKind::kUnwritten, fmt::format("{} wrote no output element", which));
  if (case_.op->is_deterministic) {
    throw TimingFault(FailureKind::kUnrepeatable,
                      fmt::format("{} gave other bits than the check", which));
  }
  if (const std::optional<Failure> failure = judge_(slot.tensors, variation))
    throw TimingFault(failure->kind, fmt::format("{}, in {}", failure->detail, which));
}

// CANN's cache takes an executor only once that executor has run.
double OperatorWorkload::time_phase_one_us() {
  Slot& slot = slots_.front();
  PreparedCall call(backend_, case_, slot.tensors.addresses(), PreparedCall::Executor::kSingleUse);
  slot.workspace.fit(call);
  restore(0, Restoring::kNow);
  call.launch(slot.workspace.address());
  slot.is_checked = false;
  return call.phase_one_us();
}

// A spare page between slots keeps the prefetcher from warming the next one.
CopyWorkload::CopyWorkload(const Device& device, size_t bytes, size_t slots)
    : device_(device),
      bytes_(bytes),
      pitch_((bytes / kPageBytes + 2) * kPageBytes),
      from_(device, checked_size(device, pitch_ * slots)),
      to_(device, from_.size()) {
  fill_with_noise(device, from_);
  device.enqueue_copy(to_.data(), from_.data(), from_.size());
}

void CopyWorkload::launch(size_t slot) {
  device_.enqueue_copy(to_.data() + slot * pitch_, from_.data() + slot * pitch_, bytes_);
}

}  // namespace opgauge
