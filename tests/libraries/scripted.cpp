// The CPU library, with events that report scripted times. A test copies it to NAME.so for each
// build, and appends a script to that file:
//
//   aclnnSinc 100 100 120   An entry point's microseconds in each round. The last time holds on.
//   copy 50                 The same for the roof's copy.
//   other 100               The same for all that has no line of its own.
//   noise 2                 An entry point's round is off by up to this percentage, either way.
//   seed 7                  The noise follows from this, the name and the number of the round.
//   phase1 2000             Phase 1 of Sinc sleeps for this many microseconds.
//   wrong 1                 Each fp32 scalar is off by this percentage, which makes Lerps wrong.
//
// The tool replaces its workers by the wall clock, so the rounds of each name are counted in a file
// beside the library, and a second run counts on. Cases of one entry point share its count, so they
// need `interleave: 1` to get the same noise each time.
#include <acl/acl.h>
#include <dlfcn.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "libraries/entry_points.h"

namespace {

std::filesystem::path library_path() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&library_path), &library);
  return library.dli_fname;
}

class ScriptedClock {
 public:
  ScriptedClock() {
    std::ifstream file(library_path());
    // The script is the end of the library's own file, so that a copy of a build keeps its times.
    std::string text(std::istreambuf_iterator<char>(file), {});
    std::istringstream lines(text.substr(text.rfind('\0') + 1));
    for (std::string line, name; std::getline(lines, line);) {
      std::istringstream words(line);
      if (words >> name) script_[name].assign(std::istream_iterator<double>(words), {});
    }
  }

  double setting(const std::string& name) const { return at(name); }

  void note_launch(const char* name) { work_ = name; }
  void note_event(aclrtEvent event) { work_before_[event] = std::exchange(work_, "copy"); }
  // Each round sets its case up in new memory.
  void note_allocation() { round_us_.clear(); }

  double microseconds_before(aclrtEvent event) {
    const std::string& name = work_before_.at(event);
    if (!round_us_.contains(name)) round_us_[name] = start_round(name);
    return round_us_[name];
  }

 private:
  double start_round(const std::string& name) const {
    const std::filesystem::path tally = library_path().replace_extension(name + ".rounds");
    std::ofstream(tally, std::ios::app) << '.';
    const size_t round = std::filesystem::file_size(tally) - 1;
    const double time = at(script_.contains(name) ? name : "other", round);
    if (name == "copy") return time;

    const std::string key = name + " " + std::to_string(round) + " " + std::to_string(at("seed"));
    std::seed_seq seed(key.begin(), key.end());
    // The standard fixes the engine's numbers, but not those of a distribution.
    const double draw = static_cast<double>(std::mt19937(seed)()) * 0x1p-31 - 1;
    return time * (1 + draw * at("noise") / 100);
  }

  // A missing line gives 0, which as a time the tool rejects.
  double at(const std::string& name, size_t round = 0) const {
    const auto line = script_.find(name);
    if (line == script_.end() || line->second.empty()) return 0;
    return round < line->second.size() ? line->second[round] : line->second.back();
  }

  std::map<std::string, std::vector<double>> script_;
  std::string work_ = "copy";
  std::map<aclrtEvent, std::string> work_before_;
  std::map<std::string, double> round_us_;
};

ScriptedClock scripted_clock;

}  // namespace

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  scripted_clock.note_allocation();
  return NEXT(aclrtMalloc)(devPtr, size, policy);
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  scripted_clock.note_event(event);
  return NEXT(aclrtRecordEvent)(event, stream);
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent /*startEvent*/, aclrtEvent endEvent) {
  *ms = static_cast<float>(scripted_clock.microseconds_before(endEvent) / 1e3);
  return ACL_SUCCESS;
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  if (dataType != ACL_FLOAT || value == nullptr) return NEXT(aclCreateScalar)(value, dataType);
  float changed =
      *static_cast<float*>(value) * static_cast<float>(1 + scripted_clock.setting("wrong") / 100);
  return NEXT(aclCreateScalar)(&changed, dataType);
}

aclnnStatus aclnnSincGetWorkspaceSize(const aclTensor* self, const aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  std::this_thread::sleep_for(
      std::chrono::duration<double, std::micro>(scripted_clock.setting("phase1")));
  return NEXT(aclnnSincGetWorkspaceSize)(self, out, workspaceSize, executor);
}

// No time here depends on the cache, so a small one spares the tests a long flush.
extern "C" aclError aclrtGetDeviceInfo(uint32_t /*device*/, int32_t attribute, int64_t* value) {
  constexpr int32_t kL2CacheSize = 302;
  if (attribute != kL2CacheSize) return ACL_ERROR_INVALID_PARAM;
  *value = 1 << 20;
  return ACL_SUCCESS;
}

#define NOTE_LAUNCH(name, parameters, arguments)                                     \
  aclnnStatus name(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, \
                   aclrtStream stream) {                                             \
    scripted_clock.note_launch(#name);                                               \
    return NEXT(name)(workspace, workspaceSize, executor, stream);                   \
  }
ALL_ENTRY_POINTS(NOTE_LAUNCH)
