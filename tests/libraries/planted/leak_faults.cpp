// These lose memory, or let it grow for honest reasons.
#include <sys/mman.h>

#include <chrono>

#include "libraries/planted/behaviour.h"

namespace planted {
namespace {

// This takes the process's memory, and does not touch it.
bool take_memory(size_t bytes) {
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  return mmap(nullptr, bytes, PROT_WRITE, kFlags, -1, 0) != MAP_FAILED;
}

// Each launch loses 1 MiB of a pool that grows by 20.
void leak_from_a_pool(const Call& call) {
  static int launches = 0;
  if (launches++ % 20 == 0) take_memory(20 << 20);
  call.run();
}

void leak_on_a_relaunch(const Call& call) {
  if (call.memo->launches > 1) take_memory(50 << 20);
  call.run();
}

// This takes this much at each launch, until it has `most`.
Behaviour taking_memory(size_t bytes, size_t most) {
  return {"Sinc", [=](const Call& call) {
            static size_t taken = 0;
            if (taken < most && take_memory(bytes)) taken += bytes;
            call.run();
          }};
}

// The leak is on the heap, which then grows in whichever later call needs the most.
Behaviour leaking_in_fp16(size_t bytes) {
  return {"Sinc", [=](const Call& call) {
            static std::vector<std::vector<std::byte>> lost;
            if (call.dtype() == ACL_FLOAT16) lost.emplace_back().reserve(bytes);
            call.run();
          }};
}

// The leak starts at the launch whose number PLANTED_AFTER gives.
Behaviour leaking_on_the_device() {
  static int64_t launches = 0;
  return {
      .op = "",
      .launch =
          [](const Call& call) {
            ++launches;
            call.run();
          },
      .free_bytes =
          [] { return kDeviceBytes - (std::max<int64_t>(launches - planted_after(), 0) << 20); }};
}

// Another process takes 2 GB a second, whatever this one does.
size_t left_by_a_neighbour() {
  static const auto start = std::chrono::steady_clock::now();
  return kDeviceBytes -
         2 * std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

Behaviours leak_faults() {
  return {
      {"leaks_from_a_pool", {"Sinc", leak_from_a_pool}},
      {"leaks_on_a_relaunch", {"Sinc", leak_on_a_relaunch}},
      {"leaks", taking_memory(50 << 20, SIZE_MAX)},
      {"leaks_a_little", taking_memory(1 << 20, SIZE_MAX)},
      {"fills_a_pool", taking_memory(10 << 20, 200 << 20)},
      {"leaks_in_fp16", leaking_in_fp16(50 << 20)},
      {"leaks_a_page_in_fp16", leaking_in_fp16(4096)},
      {"leaks_on_the_device", leaking_on_the_device()},
      {"has_a_greedy_neighbour", {.op = "", .free_bytes = left_by_a_neighbour}},
      {"never_frees",
       {.op = "",
        .runtime =
            [](std::string_view call) {
              return call == "aclrtFree" ? std::optional(0) : std::nullopt;
            }}},
  };
}

}  // namespace planted
