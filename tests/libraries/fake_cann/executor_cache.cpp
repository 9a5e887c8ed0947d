#include "libraries/fake_cann/executor_cache.h"

#include <chrono>
#include <cstdlib>
#include <map>
#include <thread>
#include <utility>

#include "libraries/fake_cann/device.h"

namespace fake_cann {
namespace {

enum class Entry { kAbsent, kLive, kDead };

struct Executor {
  Entry* entry;
  bool is_hit;
};

std::map<const void*, std::string> keys;
std::map<std::string, Entry> entries;
std::map<const aclOpExecutor*, Executor> single_use;

void settle(const aclOpExecutor* executor, Entry state) {
  const auto node = single_use.extract(executor);
  if (node && *node.mapped().entry == Entry::kAbsent) *node.mapped().entry = state;
}

}  // namespace

void set_key_of(const void* argument, std::string key) { keys[argument] = std::move(key); }
std::string key_of(const void* argument) { return keys[argument] + ";"; }

void look_up(const std::string& key, const aclOpExecutor* executor) {
  load_packages("an operator");
  Entry& entry = entries[key];
  single_use[executor] = {&entry, entry == Entry::kLive};
  if (const char* ms = std::getenv("FAKE_CANN_MISS_MS"); ms != nullptr && entry != Entry::kLive) {
    std::this_thread::sleep_for(std::chrono::milliseconds(std::stoi(ms)));
  }
}

bool make_repeatable(const aclOpExecutor* executor) {
  return !single_use.at(executor).is_hit && single_use.erase(executor) > 0;
}

void note_launch(const aclOpExecutor* executor) { settle(executor, Entry::kLive); }
void note_destruction(const aclOpExecutor* executor) { settle(executor, Entry::kDead); }

void load_packages(const char* caller) {
  static bool are_loaded = false;
  if (!std::exchange(are_loaded, true)) log_event(std::string("packages loaded by ") + caller);
}

}  // namespace fake_cann
