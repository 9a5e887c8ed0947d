#include <aclnn/opdev/op_errno.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <thread>

#include "libraries/card/card.h"
#include "libraries/entry_points.h"
#include "support.h"

namespace card {
namespace {

// Only the load multiplies such matrices more than a few times in one process.
constexpr int64_t kLoadSide = 256;
int load_products = 0;
Clock::time_point load_start;

// THROTTLE_SECONDS is how long the card keeps its speed.
double slowness() {
  const char* setting = std::getenv("THROTTLE_SECONDS");
  const std::chrono::duration<double> cool(setting != nullptr ? std::strtod(setting, nullptr) : 6);
  if (has("throttles") && is_loaded() && Clock::now() > load_start + cool) return 10;
  return has("slow_kernels") ? 5 : 1;
}

// With STEADY_CLOCK set, a single launch is said to take a fixed time, so that no verdict of a test
// depends on the machine. The time of a whole batch is still real.
const bool kHasSteadyClock = std::getenv("STEADY_CLOCK") != nullptr;
int64_t launches = 0;
std::map<aclrtEvent, int64_t> launches_before;

void end_launch(Clock::time_point start) {
  ++launches;
  if (!kHasSteadyClock) stretch(start, slowness());
}

// The cards tell each other through files that they are under load.
bool is_neighbour_loaded() {
  namespace fs = std::filesystem;
  std::error_code absent;
  const auto seen = fs::last_write_time("loaded-" + std::to_string(1 - this_card()), absent);
  return !absent && fs::file_time_type::clock::now() < seen + std::chrono::milliseconds(200);
}

void multiply(const example::View& left, const example::View& right, const example::View& out) {
  const int64_t depth = left.shape[1];
  const int64_t columns = right.shape[1];
  const auto* a = reinterpret_cast<const float*>(left.first);
  const auto* b = reinterpret_cast<const float*>(right.first);
  for (int64_t i = 0; i < left.shape[0]; ++i) {
    float* row = reinterpret_cast<float*>(out.first) + i * columns;
    std::fill_n(row, columns, 0.0F);
    const bool is_reversed = has("adds_in_another_order");
    for (int64_t step = 0; step < depth; ++step) {
      const int64_t k = is_reversed ? depth - 1 - step : step;
      const float factor = a[i * depth + k];
      for (int64_t j = 0; j < columns; ++j) row[j] += factor * b[k * columns + j];
    }
  }
}

void run_product(const example::View& left, const example::View& right, const example::View& out) {
  const Clock::time_point start = Clock::now();
  if (out.shape[0] == kLoadSide && load_products++ == 0) load_start = start;
  const bool strikes = load_products == 22;
  if (strikes && has("dies_under_load")) std::raise(SIGSEGV);
  if (strikes && has("freezes_once")) std::this_thread::sleep_for(std::chrono::seconds(2));
  if (!(strikes && has("loses_one_launch"))) multiply(left, right, out);
  if (std::getenv("SHARED_SUPPLY") != nullptr && is_loaded())
    std::ofstream("loaded-" + std::to_string(this_card())) << '.';
  if ((strikes && has("one_wrong_product")) ||
      (is_loaded() && has("supply_sags") && is_neighbour_loaded()))
    out.first[sizeof(float) * 12345] ^= std::byte{1};
  if (has("wrong_last_row") && out.shape[0] > 100)
    reinterpret_cast<float*>(out.first)[out.count() - 1] += 1;
  end_launch(start);
}

}  // namespace

bool is_loaded() { return load_products > 20; }

}  // namespace card

// This takes only contiguous matrices of fp32.
extern "C" aclnnStatus aclnnMmGetWorkspaceSize(const aclTensor* self, const aclTensor* mat2,
                                               aclTensor* out, int8_t /*mode*/, uint64_t* size,
                                               aclOpExecutor** executor) {
  using example::View;
  if (View(self).dtype != ACL_FLOAT ||
      (card::has("refuses_the_load") && View(out).shape[0] == card::kLoadSide))
    return ACLNN_ERR_PARAM_INVALID;
  const auto work = [=] { card::run_product(View(self), View(mat2), View(out)); };
  return example::make_executor(work, size, executor);
}

extern "C" aclnnStatus aclnnMm(void* /*workspace*/, uint64_t /*size*/, aclOpExecutor* executor,
                               aclrtStream /*stream*/) {
  return example::run_executor(executor);
}

aclnnStatus aclnnNeTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                          const aclTensor* out, uint64_t* workspaceSize,
                                          aclOpExecutor** executor) {
  if (std::getenv("NO_INT32_COMPARISON") != nullptr && example::View(self).dtype == ACL_INT32)
    return ACLNN_ERR_PARAM_INVALID;
  return NEXT(aclnnNeTensorGetWorkspaceSize)(self, other, out, workspaceSize, executor);
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  card::launches_before[event] = card::launches;
  return NEXT(aclrtRecordEvent)(event, stream);
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  const aclError status = NEXT(aclrtEventElapsedTime)(ms, startEvent, endEvent);
  if (card::kHasSteadyClock &&
      card::launches_before[endEvent] == card::launches_before[startEvent] + 1)
    *ms = static_cast<float>(0.01 * card::slowness());
  if (card::has("clock_runs_fast") && card::is_loaded()) *ms *= 3;
  return status;
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  if (card::has("stalls") && card::is_loaded())
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  return NEXT(aclrtSynchronizeStream)(stream);
}

#define RUN_ON_THE_CARD(name, parameters, arguments)                                   \
  aclnnStatus name(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,   \
                   aclrtStream stream) {                                               \
    if (card::has("comparison_stops") && card::is_loaded() &&                          \
        std::string_view(#name) == "aclnnInplaceGtTensor")                             \
      return ACL_SUCCESS;                                                              \
    const card::Clock::time_point start = card::Clock::now();                          \
    const aclnnStatus status = NEXT(name)(workspace, workspaceSize, executor, stream); \
    card::end_launch(start);                                                           \
    return status;                                                                     \
  }
ALL_ENTRY_POINTS(RUN_ON_THE_CARD)
