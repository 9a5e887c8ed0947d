// These faults show only in the launches that are timed, or in their times.
#include <utility>

#include "libraries/planted/behaviour.h"

namespace planted {
namespace {

// Events are read only while a case is timed, so the checks see a sound library.
Behaviour while_timed(const std::function<void(const Call&)>& launch) {
  static bool is_timed = false;
  return {.op = "",
          .launch = [launch](const Call& call) { is_timed ? launch(call) : call.run(); },
          .elapsed_ms =
              [](float ms) {
                is_timed = true;
                return ms;
              }};
}

void stop_after_two_launches(const Call& call) {
  static int launches = 0;
  if (++launches <= 2) call.run();
}

void replay_answer(const Call& call) {
  if (!call.memo->answer.empty()) return call.out().set_bytes(call.memo->answer);
  call.run();
  call.memo->answer = call.out().bytes();
}

// The counter that hands out the inner tiles is reset only when the stream is awaited.
Behaviour skipping_tiles_back_to_back() {
  static bool is_reset = true;
  return {.op = "Sinc",
          .launch =
              [](const Call& call) {
                std::vector<std::byte> kept = call.out().bytes();
                call.run();
                if (std::exchange(is_reset, false) || kept.size() < 2048) return;
                const std::vector<std::byte> right = call.out().bytes();
                std::copy_n(right.begin(), 256, kept.begin());
                std::copy_n(right.rbegin(), 256, kept.rbegin());
                call.out().set_bytes(kept);
              },
          .runtime =
              [](std::string_view call) {
                is_reset |= call == "aclrtSynchronizeStream";
                return std::optional<int>();
              }};
}

// A launch takes 1 ms on the device's clock, and ten times that once two checks have ended.
Behaviour throttling() {
  static int checks = 0;
  return {.op = "",
          .runtime =
              [](std::string_view call) {
                if (call == "aclSetOutputTensorAddr") ++checks;
                return std::optional<int>();
              },
          .elapsed_ms = [](float) { return checks <= 2 ? 1.0F : 10.0F; }};
}

Behaviour with_clock(const std::function<float(float)>& elapsed_ms) {
  return {.op = "", .elapsed_ms = elapsed_ms};
}

}  // namespace

Behaviours timing_faults() {
  return {
      {"stops_after_two_launches", {"", stop_after_two_launches}},
      {"idle_when_timed", while_timed([](const Call&) {})},
      {"half_done_when_timed",
       while_timed([](const Call& c) { c.run_only_below(c.out().count() / 2); })},
      {"nan_when_timed", while_timed([](const Call& c) {
         c.run();
         c.out().set(c.out().count() / 3, NAN);
       })},
      {"replays_when_timed", while_timed(replay_answer)},
      {"single_use_idle_when_timed",
       while_timed([](const Call& c) { c.run_only_below(c.repeatable ? c.out().count() : 0); })},
      {"spoils_its_input_when_timed", while_timed([](const Call& c) {
         c.run();
         *(c.tensors.front().data - 1) = std::byte{0};
       })},
      {"skips_tiles_back_to_back", skipping_tiles_back_to_back()},
      {"writes_one_tile", {"", [](const Call& c) { c.run_only_below(256); }}},
      {"sound_when_timed", while_timed([](const Call& c) { c.run(); })},
      {"throttles", throttling()},
      {"clock_gives_0", with_clock([](float) { return 0.0F; })},
      {"clock_goes_back", with_clock([](float ms) { return -ms; })},
      {"clock_gives_nan", with_clock([](float) { return NAN; })},
      {"clock_misses_the_work", with_clock([](float) { return 1e-5F; })},
      {"clock_runs_fast", with_clock([](float ms) { return 2 * ms; })},
  };
}

}  // namespace planted
