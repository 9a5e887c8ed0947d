#pragma once

#include <string>
#include <vector>

#include "model/backend.h"
#include "store/manifest.h"

// These functions gather the facts that a run records about this machine.
namespace opgauge {

std::string host_name();
Manifest::Host describe_this_host();

// `format` is a format of strftime.
std::string utc_now(const char* format = "%Y-%m-%dT%H:%M:%SZ");

// A file that cannot be read has no hash.
std::optional<std::string> sha256_of_file(const std::string& path);

// The libraries keep their order. A library gets no hash if it cannot be read, or if it is large
// and supplies no entry point.
std::vector<Manifest::Library> hash_libraries(const BackendInfo& info);

}  // namespace opgauge
