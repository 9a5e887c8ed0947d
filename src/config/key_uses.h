#pragma once

#include <deque>
#include <vector>

#include "config/sweep.h"

namespace opgauge {

// This class finds a key that applies to no operator of its sweep, which is likely a slip.
class KeyUses {
 public:
  // When --op has replaced the operators of a file, the keys of that file may be idle.
  void note(const Sweep& sweep, const std::vector<const Op*>& ops, bool has_op_flag);

  // A key that several sweeps share has one place, and needs to apply to only one of those sweeps.
  // This throws InputError.
  void reject_idle_keys();

 private:
  struct KeyUse {
    const Key* key;
    Place place;
    const Op* op;
  };
  std::deque<KeyUse> used_keys_;
  std::deque<KeyUse> idle_keys_;
};

}  // namespace opgauge
