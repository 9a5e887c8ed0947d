#include "run/crash_site.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "base/text.h"
#include "formats/elf_symbols.h"

namespace opgauge {
namespace {

// A stray write of the backend may have reached the shared memory, so nothing in it is trusted.
std::string backtrace_of(const WorkerActivity& activity) {
  constexpr size_t kMostShown = 12;
  std::vector<std::string> frames;
  for (const StackFrame& frame :
       std::span(activity.frames).first(std::min(activity.frame_count, kMostShown))) {
    const std::filesystem::path file =
        std::string(frame.file.data(), strnlen(frame.file.data(), frame.file.size()));
    const std::string place = fmt::format("{}+{:#x}", file.filename().string(), frame.offset);
    const std::string function = function_at(file, frame.offset);
    frames.push_back(function.empty() ? place : fmt::format("{} ({})", function, place));
  }
  return join(frames, " < ");
}

}  // namespace

std::string crash_site(const WorkerActivity& activity) {
  std::vector<std::string> parts;
  const Phase phase = activity.phase;
  if (phase == Phase::kOne) parts.emplace_back("in phase 1");
  if (phase == Phase::kTwo) parts.emplace_back("in phase 2");
  if (phase == Phase::kAfterTwo) parts.emplace_back("after phase 2 had returned");
  if (activity.frame_count > 0) parts.push_back("backtrace: " + backtrace_of(activity));
  return join(parts, "; ");
}

}  // namespace opgauge
