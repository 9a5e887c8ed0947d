#pragma once

#include <span>

#include "model/certificate.h"
#include "store/acceptance.h"

// These functions judge what `opgauge accept` measured.
namespace opgauge {

Certificate certify_host(const Acceptance& host);

// Each card is held to its own host's order, and has the cards of all hosts as its peers. It may be
// slower than those by `threshold`. There must be a host, beside those that left no record.
Certificate certify_fleet(std::span<const Acceptance> hosts,
                          const std::vector<std::string>& silent_hosts, double threshold);

}  // namespace opgauge
