#pragma once

#include <atomic>
#include <mutex>
#include <type_traits>
#include <unordered_map>
#include <variant>

#include "api/error.h"

namespace aclnn {

// A registry holds the live handles of one kind, so that a stale or foreign one is an error and not
// a crash.
template <class State = std::monostate>
class Registry {
 public:
  Registry(const char* kind, int unknown_status) : kind_(kind), unknown_status_(unknown_status) {}

  void add(const void* handle, State state = {}) {
    const void* none = nullptr;
    if (std::is_empty_v<State> && quick_.compare_exchange_strong(none, handle)) return;
    const std::scoped_lock lock(mutex_);
    states_.emplace(handle, state);
  }

  bool contains(const void* handle) {
    if (is_quick(handle)) return true;
    const std::scoped_lock lock(mutex_);
    return states_.contains(handle);
  }

  // `name` is the argument that carried the handle.
  State get(const void* handle, const char* name) {
    if (is_quick(handle)) return {};
    const std::scoped_lock lock(mutex_);
    return find(handle, name)->second;
  }

  void update(const void* handle, const char* name, auto change) {
    const std::scoped_lock lock(mutex_);
    change(find(handle, name)->second);
  }

  void remove(const void* handle, const char* name) {
    remove_if(handle, name, [] { return true; });
  }

  // This asks `condition` only about a live handle, and returns its answer.
  bool remove_if(const void* handle, const char* name, auto condition) {
    const std::scoped_lock lock(mutex_);
    if (is_quick(handle)) {
      if (!condition()) return false;
      quick_.store(nullptr, std::memory_order_release);
      return true;
    }
    const auto entry = find(handle, name);
    if (!condition()) return false;
    states_.erase(entry);
    return true;
  }

 private:
  bool is_quick(const void* handle) const { return handle != nullptr && handle == quick_; }

  auto find(const void* handle, const char* name) {
    const auto entry = states_.find(handle);
    if (entry == states_.end()) fail(unknown_status_, name, " is not a live ", kind_);
    return entry;
  }

  const char* kind_;
  int unknown_status_;
  // One handle that has no state is kept out of the map, whose hashing and allocation would be a
  // fifth of a small call. It is only emptied under the mutex.
  std::atomic<const void*> quick_ = nullptr;
  std::mutex mutex_;
  std::unordered_map<const void*, State> states_;
};

}  // namespace aclnn
