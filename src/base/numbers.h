#pragma once

#include <complex>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace opgauge {

// A Number holds every double and every 64-bit integer exactly.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64, "needs a long double wider than double");

// This reads 3, -0.5, 1e-8, 0x1p-3, 2^53+1, inf, nan, true and false. Integers stay exact up to 64
// bits; anything else becomes the nearest double.
Number parse_number(std::string_view text);

// This also reads Python's complex numbers, such as 2j and (1-0.5j).
std::complex<Number> parse_complex(std::string_view text);
std::string format_complex(std::complex<Number> value);

int64_t parse_integer(std::string_view text, int64_t least,
                      int64_t most = std::numeric_limits<int64_t>::max());

// A time is positive, and reads 0.5, 20ms, 90s, 15m or 2h.
double parse_seconds(std::string_view text);

// A size has its unit, as in 512MB or 64GiB.
double parse_bytes(std::string_view text);

// This gives the shortest text that parse_number reads back as the same value.
std::string format_number(Number value);

std::string format_bytes(double bytes);

// The result is a share of 1, but `most` is in percent.
double parse_percent(std::string_view text, double most);

}  // namespace opgauge
