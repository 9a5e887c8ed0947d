#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace opgauge {

// The root is the folder that holds the running tool's bin/, lib/ and share/.
std::filesystem::path installation_root();

// A bare name that no file has may name a shipped config. Any other name stays as it is.
std::string find_config(const std::string& name);

std::vector<std::filesystem::path> shipped_configs();
bool is_shipped_config(const std::filesystem::path& path);

}  // namespace opgauge
