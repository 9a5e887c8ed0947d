#include "tensor/generator.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>

#include "base/hash.h"
#include "base/vectorize.h"
#include "tensor/element.h"
#include "tensor/special_values.h"
#include "tensor/tensor_file.h"

namespace opgauge {
namespace {

using Form = DataSpec::Form;
using Keys = std::span<const int64_t>;
using Words = std::span<uint64_t>;

// This is the upper 53 bits as a fraction. AVX2 cannot convert a 64-bit integer, so 52 bits are put
// behind the point of 1, and the last behind that of 2^-12. No step rounds.
double unit_interval(uint64_t word) {
  const auto upper = std::bit_cast<double>(word >> 12 | std::bit_cast<uint64_t>(1.0));
  const auto lower = std::bit_cast<double>((word & 0x800) | std::bit_cast<uint64_t>(0x1p-12));
  return upper - (1 + 0x1p-12) + lower;
}

// This uses the series of atanh. The first term left out is below 2^-55 of the sum, at x = 0.5.
double portable_log(double x) {
  int exponent = 0;
  const double fraction = std::frexp(x, &exponent);
  const double z = (fraction - 1) / (fraction + 1);
  double sum = 0;
  for (int power = 31; power >= 1; power -= 2) sum = sum * z * z + 1.0 / power;
  return 2 * z * sum + exponent * std::numbers::ln2;
}

// This is Marsaglia's polar method. Its retries come from a stream of the element's own.
double standard_normal(uint64_t stream) {
  for (uint64_t attempt = 0;; attempt += 2) {
    const double x = 2 * unit_interval(random_word(stream, attempt)) - 1;
    const double y = 2 * unit_interval(random_word(stream, attempt + 1)) - 1;
    const double square = x * x + y * y;
    if (square > 0 && square < 1) return x * std::sqrt(std::abs(2 * portable_log(square)) / square);
  }
}

// With P values, keys 0 to P - 1 give each once at ordinal 0, and keys 0 to P^2 - 1 give each pair
// of values at ordinal 0 and another. The factor shares no divisor with P, so it permutes them.
uint64_t cross(uint64_t quotient, uint64_t remainder, uint64_t ordinal) {
  return ordinal == 0 ? remainder : quotient + remainder * (6 * ordinal + 1) + ordinal;
}

OPGAUGE_VECTORIZE void enumerate_bits(Keys keys, size_t width, uint64_t ordinal, Words words) {
  const uint64_t mask = ~uint64_t{0} >> (64 - width);
  const size_t shift = std::min<size_t>(width, 63);
  // An odd factor permutes the patterns, and spreads a short tensor over all magnitudes.
  for (size_t i = 0; i < keys.size(); ++i) {
    words[i] = cross(keys[i] >> shift, keys[i], ordinal) * kGoldenGamma & mask;
  }
}

void enumerate_table(Keys keys, const std::vector<uint64_t>& table, uint64_t ordinal, Words words) {
  constexpr size_t kPeriod = kSpecialValueCount;
  for (size_t i = 0; i < keys.size(); ++i) {
    words[i] = table[cross(keys[i] / kPeriod, keys[i] % kPeriod, ordinal) % kPeriod];
  }
}

OPGAUGE_VECTORIZE void draw_words(Keys keys, uint64_t stream, Words words) {
  for (size_t i = 0; i < keys.size(); ++i) words[i] = random_word(stream, keys[i]);
}

OPGAUGE_VECTORIZE void draw_run_of_words(int64_t first_key, uint64_t stream, Words words) {
  uint64_t state = stream + first_key * kGoldenGamma;
  for (uint64_t& word : words) word = mix(state += kGoldenGamma);
}

OPGAUGE_VECTORIZE void scale_to_floats(std::span<const uint64_t> random, double low, double high,
                                       double* values) {
  for (size_t i = 0; i < random.size(); ++i) {
    const double share = unit_interval(random[i]);
    values[i] = smaller(larger(low * (1 - share) + high * share, low), high);
  }
}

OPGAUGE_VECTORIZE void scale_to_integers(std::span<const uint64_t> random, uint64_t first,
                                         uint64_t last, Words words) {
  __extension__ using Uint128 = unsigned __int128;
  const uint64_t width = last - first;
  for (size_t i = 0; i < random.size(); ++i) {
    // For a short range, the upper half of the word is enough, and vectorises.
    words[i] =
        first + (width < 0x10000 ? (random[i] >> 32) * (width + 1) >> 32
                                 : static_cast<uint64_t>(random[i] * (Uint128{width} + 1) >> 64));
  }
}

// The lowest three bits decide, since the draws above hardly depend on them.
OPGAUGE_VECTORIZE void plant_ties(std::span<const uint64_t> random, uint64_t tie, uint64_t below,
                                  uint64_t above, Words words) {
  for (size_t i = 0; i < random.size(); ++i) {
    const uint64_t neighbour = (random[i] & 1) != 0 ? below : above;
    const uint64_t planted = (random[i] & 2) != 0 ? neighbour : tie;
    words[i] = (random[i] & 4) != 0 ? planted : words[i];
  }
}

// The first P keys hold each of the P values once, so that a tiny tensor has them all. From key 4P
// on, a quarter of the elements hold one.
void plant_values(Keys keys, uint64_t stream, const std::vector<uint64_t>& values, Words words) {
  const uint64_t count = values.size();
  for (size_t i = 0; i < keys.size(); ++i) {
    const auto key = static_cast<uint64_t>(keys[i]);
    const uint64_t random = random_word(stream, key);
    const uint64_t value = values[(random >> 32) * count >> 32];
    words[i] = key >= 4 * count && (random & 3) == 0 ? value : words[i];
    if (key < count) words[i] = values[(key + stream % count) % count];
  }
}

// These turn the bits of a float into its rank among all values of the type, and back.
uint64_t rank_of(uint64_t bits, uint64_t sign) {
  return (bits & sign) != 0 ? bits ^ (sign | (sign - 1)) : bits | sign;
}
uint64_t bits_of(uint64_t rank, uint64_t sign) {
  return (rank & sign) != 0 ? rank ^ sign : rank ^ (sign | (sign - 1));
}

void spread_over_decades(std::span<const uint64_t> random, DType dtype, Number low, Number high,
                         Words words) {
  const uint64_t sign = uint64_t{1} << (8 * size_of(dtype) - 1);
  const uint64_t first = rank_of(encode(dtype, low), sign);
  const uint64_t last = rank_of(encode(dtype, high), sign);
  // 0..-0 is a range, though its ranks fall.
  scale_to_integers(random, std::min(first, last), std::max(first, last), words);
  for (uint64_t& word : words) word = bits_of(word, sign);
}

void truncate_reals(std::span<const uint64_t> random, double low, double high, Words words) {
  std::array<double, kBlockElements> values;
  scale_to_floats(random, low, high, values.data());
  for (size_t i = 0; i < random.size(); ++i) words[i] = static_cast<int64_t>(values[i]);
}

OPGAUGE_VECTORIZE void shift_keys(Keys keys, KeyRange range, int64_t* __restrict shifted) {
  for (size_t i = 0; i < keys.size(); ++i) shifted[i] += range.holds(keys[i]) ? 1 : 0;
}

}  // namespace

Generator::Generator(DType dtype, const DataSpec& data, uint64_t stream, int ordinal)
    : dtype_(dtype),
      part_(part_of(dtype)),
      parts_(size_of(dtype) / size_of(part_)),
      data_(data),
      stream_(stream),
      ordinal_(ordinal),
      low_(data.first),
      high_(data.second) {
  constexpr Number kTiesSpread = 5;
  if (data.form == Form::kSpecial) table_ = special_values(part_);
  if (data.form == Form::kEncodings) table_ = unusual_encodings(part_);
  if (data.form == Form::kConstant) table_ = {encode(part_, data.first)};
  if (data.file) file_ = std::make_shared<TensorFile>(TensorFile::reopen(*data.file));
  for (const std::complex<Number>& value : data.values)
    table_.insert(table_.end(), {encode(part_, value.real()), encode(part_, value.imag())});
  if (data.form == Form::kTies) {
    const Number tie = nearest_in(part_, data.first);
    table_ = {encode(part_, tie), encode(part_, neighbour_in(part_, tie, -1)),
              encode(part_, neighbour_in(part_, tie, 1))};
    low_ = (std::isfinite(tie) ? tie : 0) - kTiesSpread;
    high_ = (std::isfinite(tie) ? tie : 0) + kTiesSpread;
  }
  for (const Number value : data.planted) planted_.push_back(encode(part_, value));
  low_ = std::max(low_, lowest_of(part_));
  high_ = std::min(high_, highest_of(part_));
}

void Generator::fill(Keys keys, std::byte* bytes) const {
  std::array<int64_t, kBlockElements> shifted;
  if (!shifted_.empty()) {
    std::ranges::copy(keys, shifted.begin());
    for (const KeyRange& range : shifted_) shift_keys(keys, range, shifted.data());
    keys = {shifted.data(), keys.size()};
  }
  if (file_ && !probe_) return file_->read(keys, dtype_, bytes);
  std::array<uint64_t, kBlockElements> buffer;
  const Words words(buffer.data(), keys.size());
  const size_t size = size_of(part_);
  for (size_t part = 0; part < parts_; ++part) {
    const uint64_t ordinal = ordinal_ * parts_ + part;
    if (probe_) {
      std::array<double, kBlockElements> values;
      probe_->fill(keys, random_word(stream_, part), values.data());
      if (is_integral(part_)) {
        for (size_t i = 0; i < keys.size(); ++i) words[i] = encode(part_, values[i]);
      } else {
        encode_floats(part_, {values.data(), keys.size()}, words);
      }
    } else if (data_.form == Form::kConstant) {
      std::ranges::fill(words, table_.front());
    } else if (data_.form == Form::kValues) {
      for (size_t i = 0; i < keys.size(); ++i)
        words[i] = table_[2 * keys[i] % table_.size() + part];
    } else if (data_.form == Form::kBits) {
      enumerate_bits(keys, part_ == DType::kBool ? 1 : 8 * size, ordinal, words);
    } else if (data_.form == Form::kSpecial || data_.form == Form::kEncodings) {
      enumerate_table(keys, table_, ordinal, words);
    } else {
      draw(keys, random_word(stream_, part), words);
    }
    if (!planted_.empty() && !probe_)
      plant_values(keys, random_word(stream_, parts_ + part), planted_, words);
    store_low_bytes(words, size, bytes + part * size, parts_ * size);
  }
}

// Most data of large cases is uniform and dense, and that needs no list of keys.
void Generator::fill(const Indexer& keys, int64_t position, size_t count, std::byte* bytes) const {
  const std::optional<int64_t> first = keys.run_at(position, count);
  const KeyRange run{first.value_or(0), static_cast<int64_t>(count)};
  if (first && is_plainly_uniform(run)) {
    alignas(64) std::array<double, kBlockElements> values;
    alignas(64) std::array<uint64_t, kBlockElements> random;
    draw_run_of_words(*first, random_word(stream_, 0), {random.data(), count});
    scale_to_floats({random.data(), count}, static_cast<double>(low_), static_cast<double>(high_),
                    values.data());
    return store_floats(dtype_, {values.data(), count}, bytes);
  }
  alignas(64) std::array<int64_t, kBlockElements> listed;
  keys.fill(position, {listed.data(), count});
  fill({listed.data(), count}, bytes);
}

bool Generator::is_plainly_uniform(KeyRange keys) const {
  return data_.form == Form::kUniform && kind_of(dtype_) == Kind::kFloating && !probe_ &&
         planted_.empty() &&
         std::ranges::none_of(shifted_, [&](KeyRange range) { return range.overlaps(keys); });
}

void Generator::draw(Keys keys, uint64_t stream, Words words) const {
  std::array<uint64_t, kBlockElements> buffer;
  const Words random(buffer.data(), keys.size());
  draw_words(keys, stream, random);
  if (data_.form == Form::kNormal) {
    for (size_t i = 0; i < keys.size(); ++i) {
      words[i] =
          encode(part_, double(data_.first) + double(data_.second) * standard_normal(random[i]));
    }
  } else if (data_.form == Form::kDecades && !is_integral(part_)) {
    spread_over_decades(random, part_, low_, high_, words);
  } else if (data_.form == Form::kTruncated && is_integral(part_) &&
             std::max(-low_, high_) < 0x1p53L) {
    // Past 2^53, doubles skip integers, so such integers are drawn directly.
    truncate_reals(random, static_cast<double>(low_), static_cast<double>(high_), words);
  } else if (is_integral(part_)) {
    scale_to_integers(random, encode(part_, std::ceil(low_)), encode(part_, std::floor(high_)),
                      words);
  } else {
    std::array<double, kBlockElements> values;
    scale_to_floats(random, static_cast<double>(low_), static_cast<double>(high_), values.data());
    encode_floats(part_, {values.data(), keys.size()}, words);
  }
  if (data_.form == Form::kTies) plant_ties(random, table_[0], table_[1], table_[2], words);
}

}  // namespace opgauge
