#include <cstdlib>

#include "properties.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  using namespace opgauge::properties;
  const std::string_view text(bytes, size);
  if (!formula_gives_a_program(text)) std::abort();
  return 0;
}
