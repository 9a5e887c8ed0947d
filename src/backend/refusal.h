#pragma once

#include <stdexcept>
#include <string>

#include "aclnn/opdev/op_errno.h"

namespace opgauge {

inline bool is_inner_error(int status) { return status / 1000 == ACLNN_ERR_INNER / 1000; }

inline bool is_broken_install(int status) {
  return status == ACLNN_ERR_INNER_OPP_PATH_NOT_FOUND ||
         status == ACLNN_ERR_INNER_OPP_KERNEL_PKG_NOT_FOUND;
}

// The library does not have the entry point, or one of its phases returned an error.
class Refusal : public std::runtime_error {
 public:
  // `status` is 0 where no call returned one.
  explicit Refusal(const std::string& what, bool means_unsupported = false, int status = 0)
      : std::runtime_error(what), means_unsupported_(means_unsupported), status_(status) {}

  // As opposed to a malfunction, which no contract excuses.
  bool means_unsupported() const { return means_unsupported_; }
  int status() const { return status_; }

  // A library cannot call a case unsupported once it has accepted it.
  Refusal as_malfunction() const { return Refusal(what(), false, status_); }

 private:
  bool means_unsupported_;
  int status_;
};

}  // namespace opgauge
