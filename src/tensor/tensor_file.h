#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/errors.h"
#include "base/mapped_file.h"
#include "formats/npy_header.h"
#include "tensor/data_file.h"
#include "tensor/dtype.h"
#include "tensor/shape.h"

namespace opgauge {

// NumPy's letter for the type. NumPy has no bf16, so a bf16 tensor is stored as fp32.
char npy_letter_of(DType dtype);

// A TensorFile reads the elements of a .npy file or a raw .bin file, by their row-major indexes.
class TensorFile {
 public:
  // This throws ParseError.
  explicit TensorFile(const DataFile& file);
  // This is for a file that was sound when the run began, so it throws UnusableError.
  static TensorFile reopen(const DataFile& file);

  // A raw file has neither. A file of long doubles has no dtype.
  const std::optional<Shape>& shape() const { return shape_; }
  std::optional<DType> dtype() const { return dtype_; }

  // An fp32 file holds a bf16 tensor if every value is one of bf16.
  bool holds_elements_of(DType dtype) const;

  // These say why the file is not a tensor's elements, or not the results that are expected of it.
  OptionalError misfit_as_input(const std::string& tensor, DType dtype, const Shape& shape) const;
  OptionalError misfit_as_results(const std::string& tensor, DType dtype, const Shape& shape) const;

  // This writes packed elements of a type that the file holds. An index past the end gives the last
  // element, so that a variation keeps sorted data sorted.
  void read(std::span<const int64_t> indexes, DType dtype, std::byte* bytes) const;

  // This reads at most a block of values, of any type. Only a raw file needs `raw_dtype`.
  template <class Real>
  void read_values(std::span<const int64_t> indexes, DType raw_dtype, Real* real, Real* imag) const;

 private:
  void read_header();
  OptionalError misfit_of_size(const std::string& tensor, DType dtype, const Shape& shape) const;
  std::string misfit_of_type(const std::string& tensor, DType dtype) const;
  void copy(std::span<const int64_t> indexes, size_t element_size, std::byte* bytes) const;
  int64_t column_major_place(int64_t index) const;

  std::string name_;
  MappedFile file_;
  NpyHeader header_;
  std::string_view elements_;
  std::optional<Shape> shape_;
  std::optional<DType> dtype_;
};

}  // namespace opgauge
