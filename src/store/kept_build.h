#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "store/manifest.h"

// A run folder keeps copies of its libraries, so that a later run can time them beside its own.
namespace opgauge {

inline constexpr double kDefaultKeptBytes = 64 << 20;

// The backend gains the libraries among `loaded` that it lacks, as late ones.
void add_late_libraries(Manifest::Backend& backend, std::span<const std::string> loaded);

// This fills in the `kept` paths of the backend: for all its libraries if they fit in `room`, or
// else for the opened one alone. The bytes that they take are subtracted from `room`. `loaded` has
// the names by which the libraries were asked for.
void choose_kept_libraries(Manifest& manifest, size_t backend, std::span<const std::string> loaded,
                           double& room);

// A copy is made from the library itself, or from a copy in one of the run folders `others`. One
// that cannot be made gives only a warning, since this run does not need it.
void keep_libraries(const Manifest& manifest, const std::filesystem::path& folder,
                    std::span<const std::filesystem::path> others = {});

// Only true copies that the manifest names are removed, with the folders that this leaves empty. A
// copy stays if the run that succeeds this one has loaded it.
void remove_kept_libraries(const Manifest& manifest, const std::filesystem::path& folder,
                           const Manifest& successor);

// The result is empty if the library was not kept. A path that would leave the folder counts so.
std::filesystem::path kept_path(const Manifest::Library& library,
                                const std::filesystem::path& folder);

}  // namespace opgauge
