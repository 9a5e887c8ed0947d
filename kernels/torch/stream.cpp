// PyTorch's CPU side finishes its work before it returns and has no events, so
// there an event is a reading of the clock.
#include <c10/core/Event.h>

#include <atomic>
#include <chrono>

#include "torch/runtime.h"

namespace aclnn::device {

using namespace pytorch;

struct Stream {
  c10::Stream queue;
};

struct Event {
  // PyTorch's own default flag would turn timing off.
  c10::Event on_card{device_type(), c10::EventFlag::BACKEND_DEFAULT};
  std::atomic<std::chrono::steady_clock::time_point> time;
};

Stream* create_stream() {
  return call_torch([] {
    return new Stream{c10::impl::getDeviceGuardImpl(device_type())->getNewStream(current_device())};
  });
}

// PyTorch lends streams from a pool, and never takes them back.
void destroy(Stream* stream) { delete stream; }

bool is_done(Stream* stream) {
  return call_torch([&] { return torch_stream(stream).query(); });
}

void synchronize(Stream* stream) {
  call_torch([&] { torch_stream(stream).synchronize(); });
}

void wait(Stream* stream, Event* event) {
  if (!on_cpu()) call_torch([&] { event->on_card.block(torch_stream(stream)); });
}

Event* create_event() { return new Event; }

void destroy(Event* event) { delete event; }

void record(Event* event, Stream* stream) {
  if (on_cpu()) {
    event->time.store(std::chrono::steady_clock::now(), std::memory_order_relaxed);
  } else {
    call_torch([&] { event->on_card.record(torch_stream(stream)); });
  }
}

bool is_done(Event* event) {
  return on_cpu() || call_torch([&] { return event->on_card.query(); });
}

void synchronize(Event* event) {
  if (!on_cpu()) call_torch([&] { event->on_card.synchronize(); });
}

float elapsed_ms(Event* start, Event* end) {
  if (on_cpu()) {
    return std::chrono::duration<float, std::milli>(end->time.load() - start->time.load()).count();
  }
  return call_torch([&] { return static_cast<float>(start->on_card.elapsedTime(end->on_card)); });
}

}  // namespace aclnn::device

c10::Stream aclnn::pytorch::torch_stream(device::Stream* stream) {
  return stream != nullptr ? stream->queue : c10::Stream(c10::Stream::DEFAULT, current_device());
}
