#pragma once

#include <optional>
#include <vector>

#include "backend/backend.h"
#include "backend/prepared_call.h"

namespace opgauge {

// A SecondCall is a small call that is prepared while a case waits for its phase 2, as happens in a
// framework that queues its launches.
class SecondCall {
 public:
  // It has the entry point and types of `model`, but other tensors, another shape and other
  // scalars. If the library refuses it, there is none.
  SecondCall(const Backend& backend, const Case& model);

  void launch();

  // After launch(), this tells whether the call gives the same bits with no other call under way.
  bool is_the_same_alone();

 private:
  std::byte* address_of(const Operand& operand) const;
  void prepare();
  std::vector<std::byte> run();

  const Backend& backend_;
  Case case_;
  DeviceBuffer tensors_;
  std::optional<PreparedCall> call_;
  std::vector<std::byte> result_;  // The result is empty until the call has run.
};

}  // namespace opgauge
