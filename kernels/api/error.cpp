#include "api/error.h"

#include <array>
#include <cstdio>
#include <new>

#include "acl/acl.h"

namespace aclnn {
namespace {

// The buffers have a fixed size, so that running out of memory can be reported too.
using Message = std::array<char, 1024>;
thread_local Message pending_message;
thread_local Message delivered_message;

void keep_message(const char* entry_point, const char* text) {
  std::snprintf(pending_message.data(), pending_message.size(), "%s: %s", entry_point, text);
}

}  // namespace

int report_exception(const char* entry_point, Interface interface) noexcept {
  const bool runtime = interface == Interface::kRuntime;
  try {
    throw;
  } catch (const Error& error) {
    keep_message(entry_point, error.what());
    const bool aclnn_status = error.status() == ACLNN_ERR_PARAM_NULLPTR ||
                              error.status() == ACLNN_ERR_PARAM_INVALID ||
                              error.status() >= ACLNN_ERR_INNER;
    return runtime || aclnn_status ? error.status() : ACLNN_ERR_RUNTIME_ERROR;
  } catch (const std::bad_alloc&) {
    keep_message(entry_point, "out of host memory");
    return runtime ? ACL_ERROR_BAD_ALLOC : ACLNN_ERR_INNER;
  } catch (const std::exception& error) {
    keep_message(entry_point, error.what());
  } catch (...) {
    keep_message(entry_point, "unknown failure");
  }
  return runtime ? ACL_ERROR_INTERNAL_ERROR : ACLNN_ERR_INNER;
}

}  // namespace aclnn

const char* aclGetRecentErrMsg() {
  if (aclnn::pending_message[0] == '\0') return nullptr;
  aclnn::delivered_message = aclnn::pending_message;
  aclnn::pending_message[0] = '\0';
  return aclnn::delivered_message.data();
}
