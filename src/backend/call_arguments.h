#pragma once

#include <memory>
#include <vector>

#include "backend/loader.h"
#include "ops/raw_argument.h"

namespace opgauge {

// The arguments of a case, as the C interface takes them.
class CallArguments {
 public:
  // `addresses` has an entry for each argument; those of tensors are used.
  CallArguments(const Api& api, std::vector<RawArgument> arguments,
                const std::vector<void*>& addresses);

  struct Answer {
    aclnnStatus status;
    double microseconds;  // on the host's clock
  };

  // Phase 1. The scalars live only for this call, since the library must capture their values.
  Answer pass_to(void* function, uint64_t* workspace_size, aclOpExecutor** executor) const;

  const Argument& argument(size_t i) const { return *arguments_[i].argument; }
  aclTensor* tensor(size_t i) const;  // null for other arguments

 private:
  const Api& api_;
  std::vector<RawArgument> arguments_;
  std::vector<std::unique_ptr<aclTensor, decltype(Api::aclDestroyTensor)>> tensors_;
};

}  // namespace opgauge
