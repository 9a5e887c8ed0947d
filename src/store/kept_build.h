#pragma once

#include <filesystem>
#include <string>

#include "model/backend.h"
#include "store/manifest.h"

// A run folder keeps copies of its libraries, so that a later run can time them beside its own.
namespace opgauge {

inline constexpr double kDefaultKeptBytes = 64 << 20;

// This fills in the `kept` paths of the backend: for all its libraries if they fit in `room`, or
// else for the opened one alone. The bytes that they take are subtracted from `room`.
void choose_kept_libraries(Manifest& manifest, size_t backend, const BackendInfo& info,
                           double& room);

// The copies are made from the libraries themselves, or from the copies in the run folder `from`.
// A copy that cannot be made gives only a warning, since this run does not need it.
void keep_libraries(const Manifest& manifest, const std::filesystem::path& folder,
                    const std::filesystem::path& from);

// Only the files that the manifest names are removed, with the folders that this leaves empty.
void remove_kept_libraries(const Manifest& manifest, const std::filesystem::path& folder);

// The result is empty if the library was not kept. A path that would leave the folder counts so.
std::filesystem::path kept_path(const Manifest::Library& library,
                                const std::filesystem::path& folder);

}  // namespace opgauge
