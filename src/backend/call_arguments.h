#pragma once

#include <map>
#include <memory>
#include <vector>

#include "backend/loader.h"
#include "ops/case.h"

namespace opgauge {

// This turns the arguments of a case into what the C interface takes.
class CallArguments {
 public:
  // `addresses` has an entry for each argument, but only the entries of tensors are used.
  CallArguments(const Api& api, std::vector<RawArgument> arguments,
                const std::vector<void*>& addresses);

  struct Answer {
    aclnnStatus status;
    double microseconds;  // The host's clock measures this.
  };

  // This calls phase 1. The scalars, arrays and strings live only for this call, since the library
  // must capture their values.
  Answer pass_to(void* function, uint64_t* workspace_size, aclOpExecutor** executor) const;

  const Argument& argument(size_t i) const { return *arguments_[i].argument; }
  aclTensor* tensor(size_t i) const;  // This is null for any other kind of argument.

 private:
  void make_list(size_t first);

  const Api& api_;
  std::vector<RawArgument> arguments_;
  std::vector<std::unique_ptr<aclTensor, decltype(Api::aclDestroyTensor)>> owned_tensors_;
  std::vector<aclTensor*> tensors_;
  // A list owns its members.
  std::map<size_t, std::unique_ptr<aclTensorList, decltype(Api::aclDestroyTensorList)>> lists_;
};

}  // namespace opgauge
