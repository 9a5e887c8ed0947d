#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/encoding.h"
#include "model/known_failure.h"

namespace opgauge {

inline constexpr std::string_view kKnownFailuresKey = "known_failures";

// The text is a YAML or JSON config. There is no result if it lacks the key. This throws
// InputError.
std::optional<std::vector<KnownFailure>> known_failures_in(const std::string& text,
                                                           const std::string& source);

// A file of its own may also hold the list alone, or nothing. Any sweeps in it are ignored.
std::vector<KnownFailure> load_known_failures(const std::string& path, const Encoding& encoding);

}  // namespace opgauge
