// Each library implements these functions. The entry points check their arguments first, so
// pointers here are valid, handles are live and sizes are not 0. Report a failure with fail(), from
// api/error.h.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "acl/acl_rt.h"
#include "api/plan.h"

namespace aclnn::device {

// The library defines these types. A null Stream* is the default stream.
struct Stream;
struct Event;

enum class Memory { kDevice, kHost };

struct MemoryInfo {
  size_t free;
  size_t total;
};

// aclInit calls this. The other functions must work without it.
void initialize();
int32_t count();
void select(int32_t id);  // The choice holds for the calling thread.
std::string name();
void synchronize();

// The memory is at least 64-byte aligned. The result is null if there is not enough.
void* allocate(size_t bytes, Memory memory);
void release(void* pointer, Memory memory) noexcept;
MemoryInfo memory_info();
void copy(void* to, const void* from, size_t bytes, aclrtMemcpyKind kind);
void copy_async(void* to, const void* from, size_t bytes, aclrtMemcpyKind kind, Stream* stream);
void fill(void* to, uint8_t value, size_t bytes);
void fill_async(void* to, uint8_t value, size_t bytes, Stream* stream);

Stream* create_stream();
void destroy(Stream* stream);
bool is_done(Stream* stream);
void synchronize(Stream* stream);
void wait(Stream* stream, Event* event);

// The functions after record() see only events that have been recorded.
Event* create_event();
void destroy(Event* event);
void record(Event* event, Stream* stream);
bool is_done(Event* event);
void synchronize(Event* event);
float elapsed_ms(Event* start, Event* end);

// Phase 1 ends here. Call refuse() for a valid plan that this library cannot run.
void require_supported(const Plan& plan);
// The plan is not empty, and is valid only during the call.
void launch(const Plan& plan, Stream* stream);

}  // namespace aclnn::device
