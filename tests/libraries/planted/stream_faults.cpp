// A device that puts its work off until it is awaited, and work that leaves the caller's stream.
#include <utility>

#include "libraries/planted/behaviour.h"

namespace planted {
namespace {

using Queue = std::vector<std::function<void()>>;

Queue callers_stream;
Queue other_stream;  // This stream is the slower of the two.

void drain(Queue& queue) {
  for (const auto& work : std::exchange(queue, {})) work();
}

Behaviour queueing(const std::function<void(const Call&)>& launch) {
  return {
      .op = "",
      .launch = launch,
      .runtime =
          [](std::string_view call) {
            drain(callers_stream);
            if (call == "aclrtSynchronizeStream") drain(other_stream);
            return std::optional<int>();
          },
      .enqueue_copy = [](const std::function<void()>& copy) { callers_stream.push_back(copy); }};
}

Behaviour leaving_the_stream(const std::function<bool(const Call&)>& leaves) {
  return queueing([=](const Call& call) {
    (leaves(call) ? other_stream : callers_stream).push_back(call.run);
  });
}

bool is_not_the_first_stream(const Call& call) {
  static const void* const first = call.stream;
  return call.stream != first;
}

// A first pass copies the input without waiting for the stream.
void read_the_input_early(const Call& call) {
  const Tensor& input = call.tensors.front();
  callers_stream.emplace_back([call, input, early = input.bytes()] {
    const std::vector<std::byte> delivered = input.bytes();
    input.set_bytes(early);
    call.run();
    input.set_bytes(delivered);
  });
}

void finish_the_middle_elsewhere(const Call& call) {
  callers_stream.emplace_back([call] {
    call.run();
    std::vector<std::byte> bytes = call.out().bytes();
    other_stream.emplace_back([call, bytes] { call.out().set_bytes(bytes); });
    std::fill_n(&bytes[bytes.size() / 4], bytes.size() / 2, std::byte{0});
    call.out().set_bytes(bytes);
  });
}

}  // namespace

Behaviours stream_faults() {
  return {
      {"queues_on_the_stream", leaving_the_stream([](const Call&) { return false; })},
      {"queues_on_another_stream", leaving_the_stream([](const Call&) { return true; })},
      {"relaunches_on_another_stream",
       leaving_the_stream([](const Call& call) { return call.memo->launches > 1; })},
      {"keeps_its_first_stream", leaving_the_stream(is_not_the_first_stream)},
      {"reads_its_input_early", queueing(read_the_input_early)},
      {"finishes_the_middle_elsewhere", queueing(finish_the_middle_elsewhere)},
  };
}

}  // namespace planted
