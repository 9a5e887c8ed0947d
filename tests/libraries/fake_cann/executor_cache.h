// This simulates CANN's cache of executors, and its loading of operator packages.
#pragma once

#include <aclnn/acl_meta.h>

#include <string>

namespace fake_cann {

// The cache's key has all that describes an argument, but no address.
void set_key_of(const void* argument, std::string key);
std::string key_of(const void* argument);
inline std::string key_of(double number) { return std::to_string(number) + ";"; }
inline std::string key_of(int64_t number) { return std::to_string(number) + ";"; }

template <class... Arguments>
std::string key_of_call(const char* name, Arguments... arguments) {
  return (name + ... + key_of(arguments));
}

// This follows phase 1. A miss takes the host FAKE_CANN_MISS_MS.
void look_up(const std::string& key, const aclOpExecutor* executor);

// This returns false for the light handle that a hit gives.
bool make_repeatable(const aclOpExecutor* executor);

// An entry goes live when its executor is freed by running. One that is destroyed leaves it dead.
void note_launch(const aclOpExecutor* executor);
void note_destruction(const aclOpExecutor* executor);

// Only the first call does anything, and logs its caller.
void load_packages(const char* caller);

}  // namespace fake_cann
