#pragma once

namespace opgauge {

// From now on, a fatal signal leaves the stack in own_activity() before it ends the process.
void record_fatal_signals();

}  // namespace opgauge
