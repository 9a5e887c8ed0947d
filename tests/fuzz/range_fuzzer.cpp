#include <cstdlib>

#include "properties.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  using namespace opgauge::properties;
  const std::string_view text(bytes, size);
  if (!data_reads_back(text) || !tolerance_reads_back(text) || !range_fits_every_type(text))
    std::abort();
  return 0;
}
