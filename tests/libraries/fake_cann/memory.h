#pragma once

#include <cstddef>
#include <map>
#include <vector>

namespace fake_cann {

// The device's allocations, by their host addresses. Every copy takes effect, but a large one is
// put off until something could see it. Nothing ever sees the cache flush, which is hundreds of
// MiB.
class Memory {
 public:
  struct Copy {
    void* to;
    void* from;
    size_t bytes;

    bool operator==(const Copy&) const = default;
  };

  void add(void* start, size_t bytes);
  void remove(void* start);

  void copy(const Copy& copy);

  // This brings the allocation that holds this address up to date.
  void settle(void* address);

  // This settles the allocation, and keeps it up to date.
  void expose(void* address);

 private:
  struct Allocation {
    size_t bytes;
    bool is_exposed = false;
  };

  Allocation* find(void* address);
  bool is_exposed(void* address);

  std::map<std::byte*, Allocation> allocations_;
  std::vector<Copy> put_off_;  // The oldest copy comes first.
};

}  // namespace fake_cann
