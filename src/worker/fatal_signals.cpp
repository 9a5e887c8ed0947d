#include "worker/fatal_signals.h"

#include <dlfcn.h>
#include <execinfo.h>

#include <csignal>
#include <cstring>

#include "base/worker_state.h"

namespace opgauge {
namespace {

void record_stack(int signal) {
  // These are this function and the return from it.
  constexpr int kHandlerFrames = 2;
  WorkerActivity& activity = own_activity();
  Dl_info tool{};
  dladdr(reinterpret_cast<void*>(record_stack), &tool);
  std::array<void*, std::tuple_size_v<decltype(activity.frames)>> stack{};
  const int depth = backtrace(stack.data(), stack.size());
  size_t count = 0;
  for (int i = kHandlerFrames; i < depth; ++i) {
    Dl_info owner{};
    if (dladdr(stack[i], &owner) == 0) owner.dli_fname = "";
    // The frames below the backend's are ours, and say nothing.
    const bool is_ours = owner.dli_fbase == tool.dli_fbase || strstr(owner.dli_fname, "libffi");
    if (is_ours && count > 0 && activity.phase != Phase::kOutside &&
        activity.phase != Phase::kAfterTwo)
      break;
    StackFrame& frame = activity.frames[count];
    strncpy(frame.file.data(),
            owner.dli_fbase == tool.dli_fbase ? "/proc/self/exe" : owner.dli_fname,
            frame.file.size() - 1);
    // A return address lies just past its call.
    frame.offset = reinterpret_cast<uintptr_t>(stack[i]) -
                   reinterpret_cast<uintptr_t>(owner.dli_fbase) - (i > kHandlerFrames ? 1 : 0);
    activity.frame_count = ++count;
  }
  raise(signal);
}

}  // namespace

void record_fatal_signals() {
  // The first call loads the unwinder, which a signal handler cannot do.
  std::array<void*, 1> first{};
  backtrace(first.data(), first.size());
  // A stack that has overflowed has no room for the handler.
  static std::array<char, size_t{1} << 16> spare;
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0) {
    stack = {.ss_sp = spare.data(), .ss_flags = 0, .ss_size = spare.size()};
    sigaltstack(&stack, nullptr);
  }
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP}) {
    struct sigaction action{};
    // A sanitizer has a better handler of its own.
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = record_stack;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace opgauge
