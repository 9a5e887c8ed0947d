// These streams and events serve a device whose work is done by the time the call that queues it
// returns, so that there is never anything to wait for.
#include <atomic>
#include <chrono>

#include "api/device.h"

namespace aclnn::device {

struct Stream {};

struct Event {
  std::atomic<std::chrono::steady_clock::time_point> time;
};

void synchronize() {}

void copy_async(void* to, const void* from, size_t bytes, aclrtMemcpyKind kind,
                Stream* /*stream*/) {
  copy(to, from, bytes, kind);
}

void fill_async(void* to, uint8_t value, size_t bytes, Stream* /*stream*/) {
  fill(to, value, bytes);
}

Stream* create_stream() { return new Stream; }
void destroy(Stream* stream) { delete stream; }
bool is_done(Stream* /*stream*/) { return true; }
void synchronize(Stream* /*stream*/) {}
void wait(Stream* /*stream*/, Event* /*event*/) {}

Event* create_event() { return new Event; }
void destroy(Event* event) { delete event; }
bool is_done(Event* /*event*/) { return true; }
void synchronize(Event* /*event*/) {}

void record(Event* event, Stream* /*stream*/) {
  event->time.store(std::chrono::steady_clock::now(), std::memory_order_relaxed);
}

float elapsed_ms(Event* start, Event* end) {
  return std::chrono::duration<float, std::milli>(end->time.load() - start->time.load()).count();
}

}  // namespace aclnn::device
