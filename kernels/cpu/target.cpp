#include "cpu/target.h"

#include <hwy/targets.h>
#include <strings.h>

#include <atomic>
#include <cstdlib>
#include <string>

#include "api/error.h"

namespace aclnn::cpu {
namespace {

std::atomic<int64_t> chosen_target = 0;

int64_t requested_target() {
  const auto usable = hwy::SupportedAndGeneratedTargets();  // The best comes first.
  const char* request = std::getenv("ACLNN_CPU_TARGET");
  if (request == nullptr || *request == '\0') return usable.front();
  std::string names;
  for (const int64_t target : usable) {
    if (strcasecmp(request, hwy::TargetName(target)) == 0) return target;
    names.append(names.empty() ? "" : ", ").append(hwy::TargetName(target));
  }
  fail(ACL_ERROR_INVALID_PARAM, "ACLNN_CPU_TARGET is '", request,
       "', but the targets of this build on this CPU are: ", names);
}

int64_t current_target() {
  if (chosen_target == 0) choose_target();
  return chosen_target;
}

}  // namespace

void choose_target() { chosen_target = requested_target(); }

const char* target_name() { return hwy::TargetName(current_target()); }

size_t target_index() {
  // hwy::ChosenTarget computes the index in the same way.
  const int64_t mask = HWY_CHOSEN_TARGET_SHIFT(current_target()) | HWY_CHOSEN_TARGET_MASK_SCALAR;
  return hwy::Num0BitsBelowLS1Bit_Nonzero64(mask);
}

}  // namespace aclnn::cpu
