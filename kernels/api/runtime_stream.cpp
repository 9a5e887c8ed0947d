// These calls manage streams and events.
#include <chrono>
#include <thread>

#include "api/registry.h"
#include "api/runtime.h"

namespace aclnn {
namespace {

struct EventState {
  bool timed = false;
  bool recorded = false;
};

Registry<> streams("stream", ACL_ERROR_RT_STREAM_CONTEXT);
Registry<EventState> events("event", ACL_ERROR_RT_PARAM_INVALID);

device::Event* as_event(aclrtEvent event) { return static_cast<device::Event*>(event); }

EventState require_event(aclrtEvent event, const char* name) {
  require_runtime_pointer(event, name);
  return events.get(event, name);
}

void set_recorded(aclrtEvent event, bool recorded) {
  require_runtime_pointer(event, "event");
  events.update(event, "event", [&](EventState& state) { state.recorded = recorded; });
}

device::Event* require_timestamp(aclrtEvent event, const char* name) {
  const EventState state = require_event(event, name);
  if (!state.recorded) fail(ACL_ERROR_RT_INTERNAL_ERROR, name, " has not been recorded");
  if (!state.timed) {
    fail(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, name, " was made without ACL_EVENT_TIME_LINE");
  }
  if (!device::is_done(as_event(event))) {
    fail(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, name, " has not been reached by its stream");
  }
  return as_event(event);
}

aclError create_event(const char* entry_point, aclrtEvent* event, uint32_t flag) {
  return runtime_call(entry_point, [&] {
    require_runtime_pointer(event, "event");
    constexpr uint32_t kSupported = ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS |
                                    ACL_EVENT_TIME_LINE | ACL_EVENT_DEVICE_USE_ONLY;
    if ((flag & ~kSupported) != 0) {
      fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "flag ", flag, " is not supported");
    }
    device::Event* created = device::create_event();
    events.add(created, {.timed = (flag & ACL_EVENT_TIME_LINE) != 0});
    *event = created;
  });
}

}  // namespace

device::Stream* require_stream(aclrtStream stream) {
  if (stream != nullptr) streams.get(stream, "stream");
  return static_cast<device::Stream*>(stream);
}

}  // namespace aclnn

using namespace aclnn;

aclError aclrtCreateStream(aclrtStream* stream) {
  return runtime_call(__func__, [&] {
    require_runtime_pointer(stream, "stream");
    device::Stream* created = device::create_stream();
    streams.add(created);
    *stream = created;
  });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return runtime_call(__func__, [&] {
    require_runtime_pointer(stream, "stream");
    streams.remove(stream, "stream");
    device::destroy(static_cast<device::Stream*>(stream));
  });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return runtime_call(__func__, [&] { device::synchronize(require_stream(stream)); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return runtime_call(__func__, [&] {
    using Clock = std::chrono::steady_clock;
    if (timeout < -1) fail(ACL_ERROR_RT_PARAM_INVALID, "timeout is ", timeout, ", below -1");
    device::Stream* queue = require_stream(stream);
    const auto deadline = Clock::now() + std::chrono::milliseconds(timeout);
    while (timeout != -1 && !device::is_done(queue)) {
      if (Clock::now() > deadline) {
        fail(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "stream is still busy after ", timeout, " ms");
      }
      std::this_thread::yield();
    }
    device::synchronize(queue);
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return runtime_call(__func__, [&] {
    device::Stream* queue = require_stream(stream);
    if (require_event(event, "event").recorded) device::wait(queue, as_event(event));
  });
}

aclError aclrtCreateEvent(aclrtEvent* event) {
  return create_event(__func__, event, ACL_EVENT_TIME_LINE);
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  return create_event(__func__, event, flag);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
  return create_event(__func__, event, flag);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return runtime_call(__func__, [&] {
    require_runtime_pointer(event, "event");
    events.remove(event, "event");
    device::destroy(as_event(event));
  });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return runtime_call(__func__, [&] {
    device::Stream* queue = require_stream(stream);
    set_recorded(event, true);
    device::record(as_event(event), queue);
  });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return runtime_call(__func__, [&] {
    require_stream(stream);
    set_recorded(event, false);
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return runtime_call(__func__, [&] {
    if (require_event(event, "event").recorded) device::synchronize(as_event(event));
  });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return runtime_call(__func__, [&] {
    require_runtime_pointer(status, "status");
    const bool done = require_event(event, "event").recorded && device::is_done(as_event(event));
    *status = done ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  return runtime_call(__func__, [&] {
    require_runtime_pointer(ms, "ms");
    device::Event* start = require_timestamp(startEvent, "startEvent");
    device::Event* end = require_timestamp(endEvent, "endEvent");
    const float elapsed = device::elapsed_ms(start, end);
    if (elapsed < 0) {
      fail(ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL, "endEvent was recorded before startEvent");
    }
    *ms = elapsed;
  });
}
