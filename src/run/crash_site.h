#pragma once

#include <string>

#include "base/worker_state.h"

namespace opgauge {

// This says where a lost worker was, as in "in phase 2; backtrace: sum (libmy.so+0x1a2b) < ...".
std::string crash_site(const WorkerActivity& activity);

}  // namespace opgauge
