#include "run/gating.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/log.h"

namespace opgauge {
namespace {

// Our libraries add details after a colon, such as the vector target, which a build may change.
std::string soc_kind(const RemoteBackend& backend) {
  return backend.info().soc.substr(0, backend.info().soc.find(':'));
}

}  // namespace

std::vector<GateSetup::Pair> pair_builds(const std::vector<RemoteBackend>& backends,
                                         Gating gating) {
  std::vector<GateSetup::Pair> pairs;
  for (size_t now = 0; gating != Gating::kOff && now < backends.size(); ++now) {
    const RemoteBackend& backend = backends[now];
    const auto shares_its_card = [&](const RemoteBackend& other) {
      return other.options().device == backend.options().device;
    };
    const auto is_its_base = [&](const RemoteBackend& other) {
      return shares_its_card(other) &&
             (gating == Gating::kOn || soc_kind(other) == soc_kind(backend) ||
              (is_path(other.spec().source) && is_path(backend.spec().source)));
    };
    const auto base =
        static_cast<size_t>(std::ranges::find_if(backends, is_its_base) - backends.begin());
    if (base != now) {
      pairs.push_back({base, now});
    } else if (const auto first = std::ranges::find_if(backends, shares_its_card);
               &*first != &backend) {
      log_info(fmt::format(
          "{} is not gated against {}, whose SoC is of another kind; --gate on would do that",
          backend.spec().label, first->spec().label));
    }
  }
  return pairs;
}

}  // namespace opgauge
