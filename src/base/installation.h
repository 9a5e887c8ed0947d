#pragma once

#include <filesystem>
#include <string>

namespace opgauge {

// The folder above the running tool's bin/, which also holds its lib/ and share/.
std::filesystem::path installation_root();

// `name` itself, unless it is a bare name that no file has and a shipped config does.
std::string find_config(const std::string& name);

bool is_shipped_config(const std::filesystem::path& path);

}  // namespace opgauge
