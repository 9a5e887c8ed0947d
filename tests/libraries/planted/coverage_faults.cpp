// Only certain sizes or bit patterns bring these faults out.
#include "libraries/planted/behaviour.h"

namespace planted {
namespace {

// Each core takes its share in tiles of 16 KiB, and takes a whole last tile for an empty one.
Behaviour losing_a_whole_last_tile(const char* op, int64_t cores) {
  return {op, [cores](const Call& call) {
            const int64_t count = call.out().count();
            const int64_t tile = (16 << 10) / call.out().element_size();
            call.run_only_below(count > 0 && count % (cores * tile) == 0 ? count - tile : count);
          }};
}

Behaviour stopping_at(int64_t index) {
  return {"", [index](const Call& call) { call.run_only_below(index); }};
}

// Numbers are compared by their bits, after a test for NaN that forgets the sign.
std::optional<Number> order_negative_nan(const Call& call, const Element& element) {
  const bool is_negative_nan = std::isnan(element.a) && std::signbit(element.a);
  return is_negative_nan && !std::isnan(call.scalar()) ? std::optional<Number>(1) : std::nullopt;
}

void compare_bool_bytes(const Call& call) {
  call.rewrite([](const Call& c, const Element& e) -> std::optional<Number> {
    if (c.tensors[0].dtype != ACL_BOOL || c.tensors[1].dtype != ACL_BOOL) return std::nullopt;
    return *c.tensors[0].at(e.index, c.out().shape) == *c.tensors[1].at(e.index, c.out().shape);
  });
}

}  // namespace

Behaviours coverage_faults() {
  return {
      {"loses_last_tile_on_40_cores", losing_a_whole_last_tile("Linspace", 40)},
      {"loses_last_tile_on_48_cores", losing_a_whole_last_tile("GtTensor", 48)},
      {"stops_at_2_to_the_20", stopping_at(1 << 20)},
      {"stops_at_2_to_the_24", stopping_at(1 << 24)},
      {"integer_linspace_drifts", rewriting("Linspace",
                                            [](const Call& c, const Element& e) {
                                              return !is_floating(c.dtype()) && e.index >= 1000
                                                         ? std::optional(e.right - Real(2))
                                                         : std::nullopt;
                                            })},
      {"negative_nan_is_least", rewriting("LtScalar", order_negative_nan)},
      {"bool_bytes_are_numbers", {"EqTensor", compare_bool_bytes}},
  };
}

}  // namespace planted
