#pragma once

#include <vector>

#include "backend/backend.h"
#include "backend/call_arguments.h"

namespace opgauge {

// A PreparedCall has been through phase 1, and can be launched many times. It uses a repeatable
// executor if it has one, or else goes through phase 1 again. It throws Refusal.
class PreparedCall {
 public:
  // kRepeatable asks for a repeatable executor, which the library need not grant.
  enum class Executor { kSingleUse, kRepeatable };

  // The interface has two ways to give an executor new addresses.
  enum class Rebinding { kInputsAndOutputs, kTensors };

  PreparedCall(const Backend& backend, const Case& test_case, const std::vector<void*>& addresses,
               Executor kind);
  PreparedCall(const PreparedCall&) = delete;
  PreparedCall& operator=(const PreparedCall&) = delete;
  ~PreparedCall();

  uint64_t workspace_size() const { return workspace_size_; }
  bool is_repeatable() const { return repeatable_; }

  double phase_one_us() const { return phase_one_us_; }

  // This does whatever must precede launch(), so that it can be kept off the clock.
  void arm();
  void launch(void* workspace);

  // If the library does not offer this, it returns false, and the call must not be launched again.
  bool rebind(const std::vector<void*>& addresses, Rebinding way);

 private:
  uint64_t prepare();
  void require_success(aclnnStatus status, std::string_view suffix) const;

  const Device& device_;
  const EntryPoint& entry_;
  const std::string& symbol_;
  CallArguments arguments_;
  uint64_t workspace_size_ = 0;
  aclOpExecutor* executor_ = nullptr;
  double phase_one_us_ = 0;
  bool repeatable_ = false;
  bool has_run_ = false;
};

}  // namespace opgauge
