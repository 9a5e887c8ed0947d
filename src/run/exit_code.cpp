#include "base/interrupt.h"
#include "base/log.h"
#include "run/commands.h"

namespace opgauge {

int run_for_exit_code(const std::function<bool()>& command) {
  enum { kPassed = 0, kFailed = 1, kBadInput = 2, kUnusable = 3 };
  try {
    return command() ? kPassed : kFailed;
  } catch (const Interrupted& interruption) {
    die_of(interruption.signal);
  } catch (const ReportedAsUnusable&) {
    return kUnusable;
  } catch (const InputError& error) {
    log_error(error.what());
    return kBadInput;
  } catch (const std::exception& error) {
    log_error(error.what());
    return kUnusable;
  }
}

}  // namespace opgauge
