#pragma once

#include "backend/device.h"
#include "model/card_tasks.h"

namespace opgauge {

CardIdentity identify(const Device& device);

}  // namespace opgauge
