#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "formats/npy_file.h"
#include "ops/case.h"
#include "tensor/generator.h"

// These write the tensors of a case as .npy files. They throw UnusableError.
namespace opgauge {

// NumPy has no bf16, so a bf16 value is written as the fp32 value whose upper half it is.
class TensorWriter {
 public:
  TensorWriter(const std::filesystem::path& path, const Operand& operand);

  // This writes at most a block of packed elements at their row-major indexes.
  void write(std::span<const int64_t> indexes, const std::byte* elements) const;

 private:
  bool widens_;
  NpyFile file_;
};

// This visits the row-major indexes of a shape, a block at a time.
void for_each_block(const Shape& shape, const std::function<void(std::span<const int64_t>)>& visit);

// The file has the elements of the case's variation.
void write_input(const std::filesystem::path& path, const Case& test_case, const Operand& input,
                 uint64_t seed);

// Each input gets the name that dump_file() gives it.
void dump_inputs(const std::filesystem::path& folder, const Case& test_case, uint64_t seed);

}  // namespace opgauge
