#include "tensor/generator.h"

#include <array>
#include <numbers>

#include "base/hash.h"
#include "tensor/element.h"
#include "tensor/special_values.h"

namespace opgauge {
namespace {

using Form = DataSpec::Form;
constexpr Number kTiesSpread = 5;

double unit_interval(uint64_t word) { return static_cast<double>(word >> 11) * 0x1p-53; }

// ln x by the series of atanh. The first term left out is below 2^-55 of the sum, at x = 0.5.
double portable_log(double x) {
  int exponent = 0;
  const double fraction = std::frexp(x, &exponent);
  const double z = (fraction - 1) / (fraction + 1);
  double sum = 0;
  for (int power = 31; power >= 1; power -= 2) sum = sum * z * z + 1.0 / power;
  return 2 * z * sum + exponent * std::numbers::ln2;
}

}  // namespace

Generator::Generator(DType dtype, const DataSpec& data, uint64_t stream, int ordinal)
    : part_(part_of(dtype)),
      parts_(size_of(dtype) / size_of(part_)),
      data_(data),
      stream_(stream),
      ordinal_(ordinal),
      low_(data.first),
      high_(data.second) {
  if (data.form == Form::kSpecial) table_ = special_values(part_);
  if (data.form == Form::kConstant) table_ = {encode(part_, data.first)};
  if (data.form == Form::kTies) {
    const Number tie = nearest_in(part_, data.first);
    table_ = {encode(part_, tie), encode(part_, tie), encode(part_, neighbour_in(part_, tie, -1)),
              encode(part_, neighbour_in(part_, tie, 1))};
    low_ = (std::isfinite(tie) ? tie : 0) - kTiesSpread;
    high_ = (std::isfinite(tie) ? tie : 0) + kTiesSpread;
  }
  low_ = std::max(low_, lowest_of(part_));
  high_ = std::min(high_, highest_of(part_));
}

void Generator::fill(std::span<const int64_t> keys, std::byte* bytes) const {
  std::array<uint64_t, kBlockElements> buffer;
  const Words words(buffer.data(), keys.size());
  const size_t size = size_of(part_);
  for (size_t part = 0; part < parts_; ++part) {
    if (data_.form == Form::kBits || data_.form == Form::kSpecial) {
      std::ranges::copy(keys, words.begin());
      enumerate(words, static_cast<int>(ordinal_ * parts_ + part));
    } else {
      for (size_t i = 0; i < keys.size(); ++i) words[i] = keys[i] * parts_ + part;
      draw(words);
    }
    store_low_bytes(words, size, bytes + part * size, parts_ * size);
  }
}

// With P values, keys 0 to P - 1 give each once at ordinal 0, and keys 0 to P^2 - 1 give each pair
// of values at ordinal 0 and another.
void Generator::enumerate(Words keys, int ordinal) const {
  const size_t bits = part_ == DType::kBool ? 1 : std::min<size_t>(8 * size_of(part_), 63);
  const uint64_t period = table_.empty() ? uint64_t{1} << bits : table_.size();
  for (uint64_t& key : keys) {
    // The factor shares no divisor with the period, so it permutes the values.
    if (ordinal > 0) key = key / period + key % period * (6 * ordinal + 1) + ordinal;
    if (!table_.empty()) {
      key = table_[key % period];
    } else if (part_ == DType::kBool) {
      key %= 2;
    } else {
      // An odd factor permutes the patterns, and spreads a short tensor over all magnitudes.
      key *= 0x9E3779B97F4A7C15;
    }
  }
}

void Generator::draw(Words counters) const {
  if (data_.form == Form::kConstant) {
    std::ranges::fill(counters, table_.front());
    return;
  }
  std::array<uint64_t, kBlockElements> picks;
  for (size_t i = 0; !table_.empty() && i < counters.size(); ++i) {
    picks[i] = random_word(~stream_, counters[i]) % (2 * table_.size());
  }
  if (!is_integral(part_)) {
    draw_floats(counters);
  } else if (data_.form == Form::kNormal) {
    for (uint64_t& word : counters) word = encode(part_, normal(word));
  } else {
    __extension__ using Uint128 = unsigned __int128;
    const uint64_t first = encode(part_, std::ceil(low_));
    const Uint128 count = Uint128{encode(part_, std::floor(high_)) - first} + 1;
    for (uint64_t& word : counters) {
      word = first + static_cast<uint64_t>(random_word(stream_, word) * count >> 64);
    }
  }
  for (size_t i = 0; !table_.empty() && i < counters.size(); ++i) {
    if (picks[i] < table_.size()) counters[i] = table_[picks[i]];
  }
}

void Generator::draw_floats(Words counters) const {
  std::array<double, kBlockElements> values;
  const auto low = static_cast<double>(low_);
  const auto high = static_cast<double>(high_);
  for (size_t i = 0; i < counters.size(); ++i) {
    if (data_.form == Form::kNormal) {
      values[i] = normal(counters[i]);
    } else {
      const double share = unit_interval(random_word(stream_, counters[i]));
      values[i] = std::clamp(low * (1 - share) + high * share, low, high);
    }
  }
  encode_floats(part_, {values.data(), counters.size()}, counters);
}

// Marsaglia's polar method. Its retries come from a stream of the element's own.
double Generator::normal(uint64_t counter) const {
  const uint64_t stream = random_word(stream_, counter);
  for (uint64_t attempt = 0;; attempt += 2) {
    const double x = 2 * unit_interval(random_word(stream, attempt)) - 1;
    const double y = 2 * unit_interval(random_word(stream, attempt + 1)) - 1;
    const double square = x * x + y * y;
    if (square > 0 && square < 1) {
      const double standard = x * std::sqrt(std::abs(2 * portable_log(square)) / square);
      return static_cast<double>(data_.first) + static_cast<double>(data_.second) * standard;
    }
  }
}

}  // namespace opgauge
