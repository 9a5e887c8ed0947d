#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <utility>
#include <vector>

#include "store/summary.h"

// What run.json says, in words. The manifest may be null, and may lack any key.
namespace opgauge {

using Facts = std::vector<std::pair<std::string, std::string>>;

// The value at a JSON pointer as printable text; empty if there is none.
std::string text_at(const nlohmann::ordered_json& json, const std::string& pointer);

// The command, the time, the host and each backend.
Facts describe_environment(const nlohmann::ordered_json& manifest, const Summary& summary);

// For an entry of run.json's `backends`: the hashes of the files that supply its operators,
// wherever they lay. Its other libraries may differ from host to host, as the C library does.
std::string operator_hashes(const nlohmann::ordered_json& backend);

// A condition on the run as a whole, which fails it however its cases went.
struct RunCheck {
  std::string name;
  std::vector<std::string> errors;  // none if it holds
};
std::vector<RunCheck> check_run(const nlohmann::ordered_json& manifest, const Summary& summary);

// Rows that are a fail, a crash or a timeout.
int64_t count_failures(const Summary& summary);

}  // namespace opgauge
