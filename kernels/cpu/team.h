// The team is a set of helper threads. A call never waits for a helper that has not started, so it
// loses little on a machine where other work holds the cores.
#pragma once

#include <functional>

namespace aclnn::cpu {

// This reads OMP_NUM_THREADS. Without it, every core that the process may use gets a thread.
void choose_thread_count();
int thread_count();

// The caller runs work(0), and offers each of work(1) to work(threads - 1) to a helper. An offer
// that has not been taken when work(0) returns is withdrawn, so work(0) must be ready to do it all.
// `work` must not throw.
void run_on_team(int threads, const std::function<void(int member)>& work);

}  // namespace aclnn::cpu
