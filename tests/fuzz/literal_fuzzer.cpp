#include <cstdlib>

#include "properties.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  using namespace opgauge::properties;
  const std::string_view text(bytes, size);
  if (!literal_reads_back(text)) std::abort();
  return 0;
}
