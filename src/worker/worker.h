#pragma once

namespace opgauge {

// The body of a worker process: answers requests until the supervisor closes the channel.
void serve_requests();

}  // namespace opgauge
