// c10's device-generic interfaces do not give these two facts about a card in every version.
// They come from the driver, loaded at run time, so that the build needs no CUDA toolkit.
#pragma once

#include <string>

#include "api/device.h"

namespace aclnn::pytorch {

std::string card_name(int index);

// The card is the one whose context is current on this thread.
device::MemoryInfo card_memory();

}  // namespace aclnn::pytorch
