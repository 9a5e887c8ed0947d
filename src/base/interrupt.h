#pragma once

#include <exception>

namespace opgauge {

// This unwinds a run that was stopped from outside, so that its files are closed in good order.
struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}
  const char* what() const noexcept override { return "interrupted"; }
  int signal;
};

// This makes a closed pipe and a file size limit show as failed writes, not as signals.
void ignore_write_signals();

// From here on, Ctrl-C and the like only take effect in throw_if_interrupted().
void defer_interrupts();
void throw_if_interrupted();

// This ends the process as the signal would have, which is what a shell expects to see.
[[noreturn]] void die_of(int signal);

}  // namespace opgauge
