#pragma once

#include <vector>

#include "model/gate_setup.h"
#include "run/remote_backend.h"

namespace opgauge {

// kAuto gates what look like builds of one library: two paths, or backends of one kind of SoC.
// That leaves a peer such as PyTorch to stand beside them.
enum class Gating { kAuto, kOn, kOff };
inline constexpr EnumNames<Gating, 3> kGatingNames{"gate", {"auto", "on", "off"}};

// Each backend against the first such one on its card. Logs those that kAuto leaves out.
std::vector<GateSetup::Pair> pair_builds(const std::vector<RemoteBackend>& backends, Gating gating);

}  // namespace opgauge
