#pragma once

#include <optional>

#include "backend/backend.h"
#include "backend/call.h"

namespace opgauge {

// A small call of the same entry point, with other tensors, another shape and other scalars. It is
// prepared while the case waits for its phase 2, as in a framework that queues its launches.
class SecondCall {
 public:
  // If the library refuses it, there is none.
  SecondCall(const Backend& backend, const Case& test);

  // Running it is the one way to free an executor that every library has. Its result is not read.
  void launch();

 private:
  const Device& device_;
  DeviceBuffer tensors_;
  std::optional<DeviceBuffer> workspace_;
  std::optional<Call> call_;
};

}  // namespace opgauge
