#include "tensor/tensor_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "base/text.h"
#include "tensor/element.h"

namespace opgauge {
namespace {

size_t parts_in(const NpyHeader& header) { return header.type == 'c' ? 2 : 1; }

std::optional<DType> dtype_in(const NpyHeader& header) {
  // This is how NumPy saves the bf16 of the package ml_dtypes.
  if (header.type == 'V' && header.element_size == 2) return DType::kBf16;
  for (const DType dtype : all_dtypes()) {
    if (npy_letter_of(dtype) == header.type && size_of(dtype) == header.element_size) return dtype;
  }
  const bool is_floating = header.type == 'f' || header.type == 'c';
  if (is_floating && header.element_size == parts_in(header) * sizeof(long double))
    return std::nullopt;
  throw ParseError(fmt::format("its type {}{} is not known", header.type, header.element_size));
}

}  // namespace

char npy_letter_of(DType dtype) {
  if (kind_of(dtype) == Kind::kInteger) return lowest_of(dtype) < 0 ? 'i' : 'u';
  if (kind_of(dtype) == Kind::kBool) return 'b';
  return kind_of(dtype) == Kind::kFloating ? 'f' : 'c';
}

TensorFile::TensorFile(const DataFile& file)
    : name_(printable(file.path())), file_(file.path()), elements_(file_.bytes()) {
  try {
    if (file.stamp != 0 && file.stamp != file_.stamp())
      throw ParseError("it has changed since the run began");
    const std::string name = lower(file.name);
    if (elements_.starts_with(kNpyMagic) || name.ends_with(".npy")) {
      read_header();
    } else if (!name.ends_with(".bin")) {
      throw ParseError("only .npy files and raw .bin files are read");
    }
  } catch (const ParseError& error) {
    throw ParseError(name_ + ": " + error.what());
  }
}

TensorFile TensorFile::reopen(const DataFile& file) {
  try {
    return TensorFile(file);
  } catch (const ParseError& error) {
    throw UnusableError(error.what());
  }
}

void TensorFile::read_header() {
  header_ = parse_npy_header(elements_);
  elements_.remove_prefix(header_.header_size);
  dtype_ = dtype_in(header_);
  const Shape& shape = shape_.emplace(header_.shape);
  if (shape.size() > kMaxRank || !is_countable(shape))
    throw ParseError("its shape has over 8 axes, or over 2^56 elements");
  const size_t size = element_count(shape) * header_.element_size;
  if (size == elements_.size()) return;
  throw ParseError(fmt::format("it has {} bytes after its header, where its shape {} needs {}",
                               elements_.size(), format_shape(shape), size));
}

bool TensorFile::holds_elements_of(DType dtype) const {
  if (!shape_ || dtype_ == dtype) return true;
  if (dtype_ != DType::kFp32 || dtype != DType::kBf16) return false;
  for (size_t low = header_.is_big_endian ? 2 : 0; low < elements_.size(); low += 4) {
    if (elements_[low] != 0 || elements_[low + 1] != 0) return false;
  }
  return true;
}

OptionalError TensorFile::misfit_of_size(const std::string& tensor, DType dtype,
                                         const Shape& shape) const {
  if (shape_ && shape_ != shape) {
    return fmt::format("{} has the shape {}, but {} has {}", name_, format_shape(*shape_), tensor,
                       format_shape(shape));
  }
  const size_t size = element_count(shape) * size_of(dtype);
  if (shape_ || size == elements_.size()) return std::nullopt;
  return fmt::format("{} has {} bytes, but {} needs {} for {} of {}", name_, elements_.size(),
                     tensor, size, format_shape(shape), name_of(dtype));
}

std::string TensorFile::misfit_of_type(const std::string& tensor, DType dtype) const {
  const bool may_be_bits =
      dtype == DType::kBf16 && header_.element_size == 2 && header_.type != 'f';
  return fmt::format(
      "{} holds {}, but {} is {}{}", name_, dtype_ ? name_of(*dtype_) : "long doubles", tensor,
      name_of(dtype),
      may_be_bits ? "; if these are its bits, save them as a .bin with tofile()" : "");
}

OptionalError TensorFile::misfit_as_input(const std::string& tensor, DType dtype,
                                          const Shape& shape) const {
  if (OptionalError error = misfit_of_size(tensor, dtype, shape)) return error;
  return holds_elements_of(dtype) ? OptionalError() : misfit_of_type(tensor, dtype);
}

// The results may be more exact than the tensor is, but not less.
OptionalError TensorFile::misfit_as_results(const std::string& tensor, DType dtype,
                                            const Shape& shape) const {
  if (OptionalError error = misfit_of_size(tensor, dtype, shape)) return error;
  if (!shape_ || dtype_ == dtype) return std::nullopt;
  const bool is_floating = header_.type == 'f' || header_.type == 'c';
  const bool is_wider =
      (is_floating || is_integral(dtype)) && header_.element_size > size_of(dtype);
  if (is_wider && (header_.type == 'c') == (kind_of(dtype) == Kind::kComplex)) return std::nullopt;
  return misfit_of_type(tensor, dtype);
}

int64_t TensorFile::column_major_place(int64_t index) const {
  int64_t place = 0;
  for (auto size = header_.shape.rbegin(); size != header_.shape.rend(); index /= *size++)
    place = place * *size + index % *size;
  return place;
}

void TensorFile::copy(std::span<const int64_t> indexes, size_t element_size,
                      std::byte* bytes) const {
  const auto last = static_cast<int64_t>(elements_.size() / element_size) - 1;
  for (size_t first = 0, end = 1; first < indexes.size(); first = end++) {
    while (!header_.is_column_major && end < indexes.size() &&
           indexes[end] == indexes[end - 1] + 1 && indexes[end] <= last)
      ++end;
    const int64_t index = std::min(indexes[first], last);
    const int64_t place = header_.is_column_major ? column_major_place(index) : index;
    std::memcpy(bytes + first * element_size, &elements_[place * element_size],
                (end - first) * element_size);
  }
  const size_t part = element_size / parts_in(header_);
  for (size_t at = 0; header_.is_big_endian && at < indexes.size() * element_size; at += part)
    std::reverse(bytes + at, bytes + at + part);
}

void TensorFile::read(std::span<const int64_t> indexes, DType dtype, std::byte* bytes) const {
  if (dtype_.value_or(dtype) == dtype) return copy(indexes, size_of(dtype), bytes);
  BlockBytes wide;
  copy(indexes, 4, wide.data());
  for (size_t i = 0; i < indexes.size(); ++i) std::memcpy(bytes + 2 * i, &wide[4 * i + 2], 2);
}

template <class Real>
void TensorFile::read_values(std::span<const int64_t> indexes, DType raw_dtype, Real* real,
                             Real* imag) const {
  std::fill_n(imag, indexes.size(), 0);
  if (shape_ && !dtype_) {
    for (size_t i = 0; i < indexes.size(); ++i) {
      std::array<long double, 2> parts{};
      copy(indexes.subspan(i, 1), header_.element_size, reinterpret_cast<std::byte*>(parts.data()));
      real[i] = static_cast<Real>(parts[0]);
      imag[i] = static_cast<Real>(parts[1]);
    }
    return;
  }
  const DType dtype = dtype_.value_or(raw_dtype);
  alignas(64) BlockBytes bytes;
  copy(indexes, size_of(dtype), bytes.data());
  decode(dtype, bytes.data(), std::span(real, indexes.size()));
  if (kind_of(dtype) == Kind::kComplex)
    decode(dtype, bytes.data(), std::span(imag, indexes.size()), 1);
}
template void TensorFile::read_values(std::span<const int64_t>, DType, double*, double*) const;
template void TensorFile::read_values(std::span<const int64_t>, DType, long double*,
                                      long double*) const;

}  // namespace opgauge
