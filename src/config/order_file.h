#pragma once

#include <string>

#include "formats/encoding.h"
#include "model/order.h"

namespace opgauge {

// This throws InputError.
Order load_order(const std::string& path, const Encoding& encoding);

}  // namespace opgauge
