#include "run/open_backends.h"

#include <fmt/format.h>

#include <set>

namespace opgauge {

std::vector<RemoteBackend> open_backends(const std::vector<BackendSpec>& specs,
                                         const BackendOptions& options, bool all_devices) {
  std::vector<RemoteBackend> backends;
  std::set<std::string> labels;
  for (BackendSpec spec : specs) {
    // The same library twice is a way to see the noise, so a repeated label is numbered.
    std::string label = spec.label;
    for (int copy = 2; !labels.insert(label).second; ++copy)
      label = fmt::format("{}#{}", spec.label, copy);

    BackendOptions card = options;
    for (uint32_t opened = 0, count = 1; opened < count; ++opened, ++card.device) {
      spec.label = all_devices ? fmt::format("{}:{}", label, card.device) : label;
      const BackendInfo& info = backends.emplace_back(spec, card).info();
      if (all_devices) count = info.device_count.value_or(1);
    }
  }
  return backends;
}

}  // namespace opgauge
