#include <cstdlib>

#include "properties.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  using namespace opgauge::properties;
  const std::string_view text(bytes, size);
  if (!definitions_can_be_found(text)) std::abort();
  return 0;
}
