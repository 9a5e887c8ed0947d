#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "libraries/card/card.h"

namespace card {
namespace {

int current = 0;

int number_in(const char* variable, int otherwise) {
  const char* text = std::getenv(variable);
  return text != nullptr ? static_cast<int>(std::strtol(text, nullptr, 10)) : otherwise;
}

}  // namespace

int this_card() { return current; }

bool has(std::string_view fault) {
  static const char* const planted = std::getenv("PLANTED");
  static const int faulty = number_in("FAULTY_CARD", number_in("CARDS", 1) - 1);
  return planted != nullptr && planted == fault && current == faulty;
}

}  // namespace card

aclError aclrtGetDeviceCount(uint32_t* count) {
  *count = card::number_in("CARDS", 1);
  return ACL_SUCCESS;
}

aclError aclrtSetDevice(int32_t deviceId) {
  card::current = deviceId;
  return card::has("dead") ? ACL_ERROR_DRV_FAILURE : NEXT(aclrtSetDevice)(0);
}

const char* aclrtGetSocName() { return card::has("other_model") ? "Mock <i>Lite" : "Mock 100"; }

extern "C" aclError aclrtGetDeviceInfo(uint32_t /*device*/, int32_t attribute, int64_t* value) {
  constexpr int32_t kCores = 101;
  *value = card::has("lost_core") ? 23 : 24;
  return attribute == kCores ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

// HOST_NUMBER keeps the cards of several mock hosts apart.
extern "C" aclError aclrtDeviceGetUuid(int32_t device, void* uuid) {
  std::memset(uuid, 0xA0 + card::number_in("HOST_NUMBER", 0), 16);
  static_cast<char*>(uuid)[15] = static_cast<char>(device);
  return ACL_SUCCESS;
}

extern "C" aclError aclrtDeviceGetPCIBusId(int32_t device, char* text, int32_t length) {
  std::snprintf(text, length, "0000:%02x:00.0", 0x3d + device);
  return ACL_SUCCESS;
}

extern "C" aclError aclsysGetVersionStr(char* package, char* text) {
  const bool is_old = card::has("old_firmware") && std::string_view(package) == "firmware";
  std::snprintf(text, 128, "%s", is_old ? "7.0" : "7.1");
  return ACL_SUCCESS;
}
