// run() shares a plan's tiles among threads, and brings each tile to the kernel as dense rows.
#include <hwy/cache_control.h>

#include <algorithm>
#include <vector>

#include "api/dtype.h"
#include "api/float_environment.h"
#include "cpu/kernel.h"
#include "cpu/pipeline.h"
#include "cpu/rearrange.h"
#include "cpu/streaming.h"
#include "cpu/team.h"
#include "cpu/tile_queue.h"
#include "cpu/tiling.h"

namespace aclnn::cpu {
namespace {

// Below this much work, waking a thread costs more than it saves.
constexpr int64_t kBytesPerThread = 128 << 10;

struct alignas(4096) Page : std::array<std::byte, 4096> {};

// This says how one operand reaches the kernel.
struct OperandAccess {
  const Operand* operand = nullptr;
  int64_t size = 0;
  Rearrange rearrange = nullptr;  // It is null for a dense operand, which needs no buffer.
  int64_t buffer_page = 0;        // The buffer starts here in a thread's scratch.
};

// This records what an input's buffer holds, so that a broadcast operand is gathered once.
struct BufferContents {
  const std::byte* source = nullptr;
  int64_t rows = 0;
  int64_t columns = 0;
};

class Runner {
 public:
  Runner(const Plan& plan, const Kernel& kernel)
      : plan_(plan),
        tiling_(plan),
        streams_(tiling_.is_dense(plan.out) && streaming_pays(plan, kernel)),
        pipeline_(plan, kernel),
        parameters_(kernel.parameters) {
    for (int i = 0; i < plan.input_count; ++i) {
      inputs_[i] = add_operand(plan.inputs[i]);
      ahead_.inputs[i] = tiling_.lookahead(plan.inputs[i], streams_);
    }
    out_ = add_operand(plan.out);
    ahead_.out = tiling_.lookahead(plan.out, false);
    // Buffers take about as long again as the work itself.
    work_ = plan.elements * bytes_per_element_ * kernel.cost * (scratch_pages_ > 0 ? 2 : 1);
  }

  int64_t tiles() const { return tiling_.count(); }
  int64_t scratch_pages() const { return scratch_pages_; }

  int useful_threads() const {
    const int64_t most = std::min(work_ / kBytesPerThread, tiles());
    return most < 2 ? 1 : static_cast<int>(std::min<int64_t>(most, thread_count()));
  }

  int64_t tiles_at_once() const {
    return std::max<int64_t>(2 * kBytesPerThread / std::max<int64_t>(work_ / tiles(), 1), 1);
  }

  // With no queue, this thread runs every tile.
  void run_tiles(Page* scratch, TileQueue* queue = nullptr, int member = 0) const {
    const DefaultFloatEnvironment environment;
    std::array<BufferContents, kMaxInputs> gathered{};
    const auto run_range = [&](int64_t begin, int64_t end) {
      Dims tile = tiling_.tile_at(begin);
      for (int64_t number = begin; number < end; ++number) {
        run_tile(tile, scratch, gathered);
        tiling_.advance(tile);
      }
    };
    if (queue == nullptr) {
      run_range(0, tiles());
    } else {
      queue->drain(member, run_range);
    }
    if (streams_) hwy::FlushStream();
  }

 private:
  OperandAccess add_operand(const Operand& operand) {
    OperandAccess access{.operand = &operand, .size = size_of(operand.dtype)};
    bytes_per_element_ += access.size;
    if (tiling_.is_dense(operand)) return access;
    access.rearrange = rearrangement(operand.dtype);
    access.buffer_page = scratch_pages_;
    // Buffers take whole pages, so that no processor's prefetcher strays into another thread's
    // buffer.
    scratch_pages_ += tiling_.buffer_elements() * access.size / int64_t{sizeof(Page)} + 1;
    return access;
  }

  Matrix in_tensor(const OperandAccess& access, const Dims& tile) const {
    const Operand& operand = *access.operand;
    int64_t offset = 0;
    for (int dim = 0; dim < plan_.rank; ++dim) offset += tile[dim] * operand.strides[dim];
    return {.data = static_cast<std::byte*>(operand.data) + offset * access.size,
            .row_stride = tiling_.row_stride(operand),
            .column_stride = tiling_.column_stride(operand)};
  }

  Matrix in_buffer(const OperandAccess& access, Page* scratch) const {
    return {.data = scratch[access.buffer_page].data(),
            .row_stride = tiling_.buffer_pitch(),
            .column_stride = 1};
  }

  int64_t row_major_index(const Dims& tile) const {
    int64_t index = 0;
    for (int dim = 0; dim < plan_.rank; ++dim) index = index * plan_.shape[dim] + tile[dim];
    return index;
  }

  void run_tile(const Dims& tile, Page* scratch,
                std::array<BufferContents, kMaxInputs>& gathered) const {
    const int64_t rows = tiling_.rows(tile);
    const int64_t columns = tiling_.columns(tile);

    std::array<Matrix, kMaxInputs> inputs;
    for (int i = 0; i < plan_.input_count; ++i) {
      const OperandAccess& access = inputs_[i];
      const Matrix source = in_tensor(access, tile);
      inputs[i] = access.rearrange == nullptr ? source : in_buffer(access, scratch);
      BufferContents& held = gathered[i];
      const bool is_held =
          held.source == source.data && held.rows >= rows && held.columns >= columns;
      if (access.rearrange == nullptr || is_held) continue;
      access.rearrange(source, inputs[i], rows, columns);
      held = {.source = source.data, .rows = rows, .columns = columns};
    }
    const Matrix destination = in_tensor(out_, tile);
    const Matrix out = out_.rearrange == nullptr ? destination : in_buffer(out_, scratch);

    KernelArgs args{.count = tiling_.packed() ? rows * columns : columns,
                    .first = row_major_index(tile),
                    .parameters = parameters_,
                    .ahead = ahead_,
                    .streams = streams_};
    for (int64_t row = 0; row < (tiling_.packed() ? 1 : rows); ++row) {
      for (int i = 0; i < plan_.input_count; ++i) {
        args.inputs[i] = inputs[i].data + row * inputs[i].row_stride * inputs_[i].size;
      }
      args.out = out.data + row * out.row_stride * out_.size;
      pipeline_(args);
      args.first += plan_.shape[plan_.rank - 1];
    }
    if (out_.rearrange != nullptr) out_.rearrange(out, destination, rows, columns);
  }

  const Plan& plan_;
  Tiling tiling_;
  bool streams_;
  Pipeline pipeline_;
  const void* parameters_;
  std::array<OperandAccess, kMaxInputs> inputs_{};
  OperandAccess out_;
  Lookahead ahead_;
  int64_t bytes_per_element_ = 0;
  int64_t scratch_pages_ = 0;
  int64_t work_ = 0;
};

// The calling thread keeps the scratch of its whole team, since a helper must not throw.
Page* reserve_scratch(int64_t pages) {
  if (pages == 0) return nullptr;
  thread_local std::vector<Page> scratch;
  if (std::ssize(scratch) < pages) scratch = std::vector<Page>(pages);
  return scratch.data();
}

// For such a plan, setting up tiles would take longer than the work.
bool is_one_short_row(const Plan& plan) {
  constexpr int64_t kShort = 512;
  bool dense = plan.rank == 1 && plan.out.strides[0] == 1;
  for (int i = 0; i < plan.input_count; ++i) dense = dense && plan.inputs[i].strides[0] == 1;
  return dense && plan.elements <= kShort;
}

void run_row(const Plan& plan, const Kernel& kernel) {
  const DefaultFloatEnvironment environment;
  KernelArgs args{.out = plan.out.data, .count = plan.elements, .parameters = kernel.parameters};
  for (int i = 0; i < plan.input_count; ++i) args.inputs[i] = plan.inputs[i].data;
  Pipeline(plan, kernel)(args);
}

}  // namespace

void run(const Plan& plan, const Kernel& kernel) {
  if (is_one_short_row(plan)) {
    run_row(plan, kernel);
    return;
  }
  const Runner runner(plan, kernel);
  const int threads = runner.useful_threads();
  Page* scratch = reserve_scratch(threads * runner.scratch_pages());
  if (threads == 1) {
    runner.run_tiles(scratch);
    return;
  }
  TileQueue queue(runner.tiles(), threads, runner.tiles_at_once());
  const auto work = [&](int member) {
    runner.run_tiles(scratch + member * runner.scratch_pages(), &queue, member);
  };
  run_on_team(threads, std::cref(work));
}

}  // namespace aclnn::cpu
