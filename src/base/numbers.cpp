#include "base/numbers.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <optional>

#include "base/errors.h"
#include "base/text.h"

namespace opgauge {
namespace {

template <class Integer>
std::optional<Integer> read_digits(std::string_view text) {
  Integer value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && stop == std::to_address(text.end()) ? std::optional(value)
                                                                     : std::nullopt;
}

// The text after "2^" is "k", "k+n" or "k-n".
std::optional<Number> read_power_of_two(std::string_view text, Number sign) {
  constexpr int kLargestExponent = 1023;
  const size_t tail = text.find_first_of("+-", 1);
  const auto exponent = read_digits<int>(trim(text.substr(0, tail)));
  if (!exponent || *exponent > kLargestExponent || *exponent < -1074) return std::nullopt;
  const Number power = std::ldexp(sign, *exponent);
  if (tail == std::string_view::npos) return power;
  const auto addend = read_digits<uint32_t>(trim(text.substr(tail + 1)));
  if (!addend || *exponent < 0 || *exponent > 64) return std::nullopt;
  const Number sum = text[tail] == '+' ? power + *addend : power - *addend;
  return std::abs(sum) <= 0x1p64L ? std::optional(sum) : std::nullopt;
}

std::optional<Number> read_number(const std::string& text) {
  if (text == "true") return 1;
  if (text == "false") return 0;
  const Number sign = text.starts_with('-') ? -1 : 1;
  const std::string digits = text.starts_with('-') || text.starts_with('+') ? text.substr(1) : text;
  if (digits == "inf" || digits == ".inf" || digits == "infinity") return sign * HUGE_VALL;
  if (digits == "nan" || digits == ".nan") return std::numeric_limits<Number>::quiet_NaN();
  if (digits.starts_with("2^")) return read_power_of_two(digits.substr(2), sign);
  if (const auto whole = read_digits<uint64_t>(digits)) return sign * static_cast<Number>(*whole);
  if (digits.find_first_of("0123456789.") != 0) return std::nullopt;
  char* stop = nullptr;
  const double value = std::strtod(digits.c_str(), &stop);
  if (stop != digits.c_str() + digits.size()) return std::nullopt;
  if (std::isinf(value)) throw ParseError(quote(text) + " is too large for a double");
  return sign * value;
}

// A quantity is a positive number, scaled by the first unit that fits.
std::optional<double> read_quantity(
    std::string_view text, std::initializer_list<std::pair<std::string_view, double>> units) {
  const std::string quantity = lower(trim(text));
  for (const auto& [unit, scale] : units) {
    if (!quantity.ends_with(unit)) continue;
    const auto count =
        read_number(std::string(trim(quantity.substr(0, quantity.size() - unit.size()))));
    if (count && *count > 0) return static_cast<double>(*count) * scale;
  }
  return std::nullopt;
}

}  // namespace

Number parse_number(std::string_view text) {
  if (const auto value = read_number(lower(trim(text)))) return *value;
  throw ParseError(quote(text) + " is not a number");
}

std::complex<Number> parse_complex(std::string_view text) {
  std::string parts = replace_all(lower(unwrap(text).value_or(text)), " ", "");
  if (!parts.ends_with('j')) return parse_number(text);
  parts.pop_back();
  // The imaginary part starts at the last sign that belongs to no exponent.
  size_t sign = parts.find_last_of("+-");
  if (sign != std::string::npos && sign > 0 && parts[sign - 1] == 'e')
    sign = parts.find_last_of("+-", sign - 1);
  if (sign == std::string::npos || sign == 0) return {0, parse_number(parts)};
  return {parse_number(parts.substr(0, sign)),
          parse_number(parts.substr(parts[sign] == '+' ? sign + 1 : sign))};
}

std::string format_complex(std::complex<Number> value) {
  if (value.imag() == 0) return format_number(value.real());
  const std::string imag = format_number(value.imag());
  return format_number(value.real()) + (imag.starts_with('-') ? "" : "+") + imag + "j";
}

int64_t parse_integer(std::string_view text, int64_t least, int64_t most) {
  const Number value = parse_number(text);
  if (value != std::floor(value)) throw ParseError(quote(text) + " is not a whole number");
  if (value < least) throw ParseError(fmt::format("{} is less than {}", quote(text), least));
  if (value > most) throw ParseError(fmt::format("{} is more than {}", quote(text), most));
  return static_cast<int64_t>(value);
}

double parse_seconds(std::string_view text) {
  constexpr double kLongest = 1e8;
  const auto seconds =
      read_quantity(text, {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}, {"", 1}});
  if (seconds && *seconds < kLongest) return *seconds;
  throw ParseError(quote(text) + " is not a positive time, such as 0.5, 20ms, 90s or 2h");
}

double parse_bytes(std::string_view text) {
  const auto bytes = read_quantity(
      text,
      {{"mb", 1e6}, {"gb", 1e9}, {"tb", 1e12}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40}});
  if (bytes) return *bytes;
  throw ParseError(quote(text) + " is not a size with its unit, such as 512MB or 64GiB");
}

std::string format_number(Number value) {
  if (std::isnan(value)) return "nan";
  const Number magnitude = std::abs(value);
  if (magnitude >= 0x1p53L && magnitude < 0x1p64L) {
    return (value < 0 ? "-" : "") + std::to_string(static_cast<uint64_t>(magnitude));
  }
  return fmt::format("{}", static_cast<double>(value));
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, kUnits[unit]);
}

double parse_percent(std::string_view text, double most) {
  const bool has_sign = trim(text).ends_with('%');
  const Number percent = parse_number(text.substr(0, text.rfind('%')));
  if (std::isnan(percent) || percent < 0 || percent > most ||
      (!has_sign && text.find('%') != std::string_view::npos)) {
    throw ParseError(fmt::format("{} is not a percentage from 0 to {}", quote(text), most));
  }
  if (!has_sign && percent > 0 && percent < 1) {
    throw ParseError(fmt::format("{} may mean {:g}% or {:g}%; write it with the % sign",
                                 quote(text), double(percent), double(100 * percent)));
  }
  return static_cast<double>(percent) / 100;
}

}  // namespace opgauge
