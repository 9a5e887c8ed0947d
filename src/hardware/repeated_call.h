#pragma once

#include "backend/case_tensors.h"
#include "model/messages.h"

namespace opgauge {

// A RepeatedCall launches one case again and again, on memory that its caller owns.
class RepeatedCall {
 public:
  RepeatedCall(const Backend& backend, const Case& test_case, const std::vector<void*>& addresses)
      : call_(backend, test_case, addresses, PreparedCall::Executor::kRepeatable),
        workspace_(backend, test_case) {
    workspace_.fit(call_);
  }

  void arm() { call_.arm(); }
  void launch() { call_.launch(workspace_.address()); }

 private:
  PreparedCall call_;
  Workspace workspace_;
};

// The case points into `sent`.
inline Case case_of(const SentCase& sent) {
  return PackedCase{&sent.op, sent.id, sent.operands}.to_case();
}

}  // namespace opgauge
