// These faults are in the interface, or take the process with them.
#include <acl/acl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "libraries/planted/behaviour.h"

namespace planted {
namespace {

// Only fp16 sinc is hit, so that the cases around it can be seen to go on.
Behaviour on_fp16_sinc(void (*disaster)()) {
  return {"Sinc", [disaster](const Call& call) {
            if (call.dtype() == ACL_FLOAT16) disaster();
            call.run();
          }};
}

// The frame is used after the call, so the compiler cannot make a loop of this.
[[gnu::noinline]] int recurse(int depth) {
  volatile const int own = depth;
  return depth == INT32_MAX ? 0 : recurse(depth + 1) + own;
}

void hang() {
  while (true) pause();
}

// The file that PLANTED_MARK names makes the death last, from one worker to the next.
void die_for_good(const Call& call) {
  const char* mark = std::getenv("PLANTED_MARK");
  if (call.dtype() == ACL_FLOAT16) std::fclose(std::fopen(mark, "w"));
  if (access(mark, F_OK) == 0) std::abort();
  call.run();
}

// This is no fault. It aborts if the tool launches it in place on an earlier launch's output. The
// inputs are above 1, where no result of Sinc is.
void mind_drift(const Call& call) {
  if (call.repeatable && call.out().get(0).real() <= 1) std::abort();
  call.run();
}

Behaviour at_shutdown(void (*disaster)()) {
  return {.op = "", .runtime = [disaster](std::string_view call) {
            if (call == "aclFinalize") disaster();
            return std::optional<int>();
          }};
}

void segfault() {
  std::signal(SIGSEGV, SIG_DFL);
  std::raise(SIGSEGV);
}

void chatter(const Call& call) {
  std::puts("CHATTER,\"on standard output");
  std::fflush(stdout);
  call.run();
}

void replace_status(Answer& answer, aclnnStatus from, aclnnStatus to) {
  if (answer.status == from) answer.status = to;
}

void refuse_from(Answer& answer, int first_call, aclnnStatus status) {
  static int calls = 0;
  if (answer.call == nullptr || calls++ < first_call) return;
  aclDestroyAclOpExecutor(*answer.executor);
  answer.status = status;
}

void refuse_after_a_bad_call(Answer& answer) {
  static bool saw_one = false;
  saw_one |= answer.call == nullptr;
  if (saw_one) refuse_from(answer, 0, 161002);
}

// The refusals begin after the case's own calls, in the test for the leak.
Behaviour leaking_until_it_refuses() {
  static size_t free = kDeviceBytes;
  return {.op = "",
          .prepare =
              [](Answer& answer) {
                free -= 10 << 20;
                refuse_from(answer, 6, 161002);
              },
          .free_bytes = [] { return free; }};
}

Behaviour answering(const std::function<void(Answer&)>& change) {
  return {.op = "", .prepare = change};
}

}  // namespace

Behaviours process_faults() {
  return {
      {"segfault", on_fp16_sinc(segfault)},
      {"overflows_its_stack_in_phase_1", answering([](Answer& a) { a.status = recurse(0); })},
      {"segfault_at_shutdown", at_shutdown(segfault)},
      {"hang_at_shutdown", at_shutdown(hang)},
      {"slow_shutdown", at_shutdown([] { sleep(1); })},
      {"abort", on_fp16_sinc(std::abort)},
      {"exit_0", on_fp16_sinc([] { _exit(0); })},
      {"killed", on_fp16_sinc([] { std::raise(SIGKILL); })},
      {"hang", on_fp16_sinc(hang)},
      {"device_fault", on_fp16_sinc([] { device_status = ACL_ERROR_RT_AICORE_EXCEPTION; })},
      {"allocator_dies", on_fp16_sinc([] { allocator_is_dead = true; })},
      {"runtime_error",
       answering([](Answer& a) { refuse_from(a, 0, ACL_ERROR_RT_AICORE_EXCEPTION); })},
      {"refuses_second_call", answering([](Answer& a) { refuse_from(a, 1, 161002); })},
      {"refuses_after_a_bad_call", answering(refuse_after_a_bad_call)},
      {"leaks_and_then_refuses", leaking_until_it_refuses()},
      {"device_dies", {"", die_for_good}},
      {"minds_drift", {"", mind_drift}},
      {"chatter", {"", chatter}},
      {"null_is_invalid", answering([](Answer& a) { replace_status(a, 161001, 161002); })},
      {"accepts_anything", answering([](Answer& a) { replace_status(a, 161002, 0); })},
      {"refusal_has_no_message", answering([](Answer&) { aclGetRecentErrMsg(); })},
      {"refusal_writes_size", answering([](Answer& a) {
         if (a.call == nullptr && a.workspace_size != nullptr) *a.workspace_size = 0;
       })},
      {"garbage_workspace_size", answering([](Answer& a) {
         if (a.call != nullptr) *a.workspace_size = uint64_t{1} << 47;
       })},
      {"refuses_empty_tensors", answering([](Answer& a) {
         if (a.call == nullptr || a.call->out().count() > 0) return;
         aclDestroyAclOpExecutor(*a.executor);
         a.status = 161002;
       })},
  };
}

}  // namespace planted
