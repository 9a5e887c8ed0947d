#pragma once

#include <optional>
#include <string>

// Facts about this machine, for the record of a run.
namespace opgauge {

std::string host_name();
std::string operating_system();
std::string processor_name();

// The time now, in UTC, in a format of strftime's.
std::string utc_now(const char* format = "%Y-%m-%dT%H:%M:%SZ");

// In hex; nothing if the file cannot be read.
std::optional<std::string> sha256_of_file(const std::string& path);

}  // namespace opgauge
