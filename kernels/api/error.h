// Failures travel as exceptions inside the library and leave it as a status and a message.
#pragma once

#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>

#include "acl/acl_base.h"
#include "aclnn/opdev/op_errno.h"

namespace aclnn {

class Error : public std::runtime_error {
 public:
  Error(int status, const std::string& message) : std::runtime_error(message), status_(status) {}
  int status() const { return status_; }

 private:
  int status_;
};

inline std::string to_text(std::string_view text) { return std::string(text); }
std::string to_text(std::integral auto number) { return std::to_string(number); }

// This throws an Error whose message is the parts, strings and integers, run together.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(int status, const Parts&... parts) {
  throw Error(status, (to_text(parts) + ...));
}

// This refuses an operator's argument with 161002.
template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  fail(ACLNN_ERR_PARAM_INVALID, parts...);
}

void require_pointer(const auto* pointer, const char* name, int status) {
  if (pointer == nullptr) fail(status, name, " is null");
}

// Runtime calls and aclnn calls number their statuses apart.
enum class Interface { kRuntime, kAclnn };

// This keeps the exception in flight for aclGetRecentErrMsg and returns its status.
int report_exception(const char* entry_point, Interface interface) noexcept;

// Every entry point runs its body in here, so that no exception reaches the caller.
template <Interface kInterface>
int guard(const char* entry_point, auto body) noexcept {
  try {
    body();
    return ACL_SUCCESS;
  } catch (...) {
    return report_exception(entry_point, kInterface);
  }
}

int runtime_call(const char* entry_point, auto body) noexcept {
  return guard<Interface::kRuntime>(entry_point, body);
}

int aclnn_call(const char* entry_point, auto body) noexcept {
  return guard<Interface::kAclnn>(entry_point, body);
}

}  // namespace aclnn
