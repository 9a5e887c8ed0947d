#pragma once

namespace opgauge {

// A worker process answers requests here until the supervisor closes the channel.
void serve_requests();

}  // namespace opgauge
