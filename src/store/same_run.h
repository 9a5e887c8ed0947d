#pragma once

#include <optional>
#include <span>
#include <string>

#include "store/stored_run.h"

// Only this file decides whether two manifests describe the same run.
namespace opgauge {

// Each use needs the runs to agree in different aspects.
enum class SameRunFor { kResume, kMerge, kFleet };

struct RunDifference {
  // The words fit the message of the use, such as "a library has changed" for --resume.
  std::string aspect;
  std::string first;
  std::string second;
};

std::optional<RunDifference> first_difference(const Manifest& first, const Manifest& second,
                                              SameRunFor use);

// The message names the entry points and the data files that have different hashes in two of the
// runs. A definition's hash covers its Python functions. A run that has no hash for a name agrees
// with any other.
std::optional<std::string> changed_sources(std::span<const StoredRun> runs);

// Only a copy of the run has the same id.
std::string id_of_run(const StoredRun& run);

// The text identifies the build of a backend's operators, wherever their files lay.
std::string library_hashes(const Manifest::Backend& backend);

}  // namespace opgauge
