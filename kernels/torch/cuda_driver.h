// The two facts about a card that c10's device-generic interfaces do not give in every version.
// They come from the driver, loaded at run time, so that the build needs no CUDA toolkit.
#pragma once

#include <string>

#include "api/device.h"

namespace aclnn::pytorch {

std::string card_name(int index);

// Of the card whose context is current on this thread.
device::MemoryInfo card_memory();

}  // namespace aclnn::pytorch
