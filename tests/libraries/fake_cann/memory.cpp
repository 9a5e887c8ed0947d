#include "libraries/fake_cann/memory.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace fake_cann {

void Memory::add(void* start, size_t bytes) {
  allocations_.insert_or_assign(static_cast<std::byte*>(start), Allocation{bytes});
}

void Memory::remove(void* start) {
  const Allocation* freed = find(start);
  const auto fills_another = [&](const Copy& copy) {
    return find(copy.from) == freed && find(copy.to) != freed;
  };
  if (std::ranges::any_of(put_off_, fills_another)) settle(start);
  std::erase_if(put_off_, [&](const Copy& copy) { return find(copy.to) == freed; });
  allocations_.erase(static_cast<std::byte*>(start));
}

void Memory::copy(const Copy& copy) {
  constexpr size_t kLargeBytes = 8 << 20;
  if (copy.bytes >= kLargeBytes && !is_exposed(copy.to) && !is_exposed(copy.from)) {
    if (put_off_.empty() || put_off_.back() != copy) put_off_.push_back(copy);
    return;
  }
  settle(copy.to);
  settle(copy.from);
  std::memcpy(copy.to, copy.from, copy.bytes);
}

// A copy that is due makes due the earlier ones that share an allocation with it.
void Memory::settle(void* address) {
  std::set<const Allocation*> involved = {find(address)};
  std::vector<Copy> due;
  for (size_t i = put_off_.size(); i-- > 0;) {
    const Copy copy = put_off_[i];
    if (!involved.contains(find(copy.to)) && !involved.contains(find(copy.from))) continue;
    involved.insert({find(copy.to), find(copy.from)});
    due.insert(due.begin(), copy);
    put_off_.erase(put_off_.begin() + static_cast<ptrdiff_t>(i));
  }
  for (const Copy& copy : due) std::memcpy(copy.to, copy.from, copy.bytes);
}

void Memory::expose(void* address) {
  settle(address);
  if (Allocation* allocation = find(address)) allocation->is_exposed = true;
}

Memory::Allocation* Memory::find(void* address) {
  auto* const byte = static_cast<std::byte*>(address);
  auto found = allocations_.upper_bound(byte);
  if (found == allocations_.begin()) return nullptr;
  --found;
  return byte < found->first + found->second.bytes ? &found->second : nullptr;
}

bool Memory::is_exposed(void* address) {
  const Allocation* allocation = find(address);
  return allocation == nullptr || allocation->is_exposed;
}

}  // namespace fake_cann
