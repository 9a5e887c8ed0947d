#pragma once

#include <string>
#include <vector>

#include "config/import/ttk_row.h"
#include "ops/op.h"

namespace opgauge {

// Some columns of a row have an entry for each parameter, and the entry of a tensor list has one
// more level. This class flattens them, so that each tensor has one entry.
class TtkTensors {
 public:
  struct Tensor {
    std::string name;  // A later member of a list has a name of its own, such as tensors.1.
    Node shape;
    size_t entry;       // This is the tensor's place in the column of shapes, as written.
    size_t length = 0;  // Only the first member of a list has the list's length.
  };

  // `names` are the parameters that the shapes describe. A row may describe only the first ones.
  TtkTensors(const Op& op, const std::vector<std::string>& names, std::vector<Node> shapes,
             const char* column);

  const std::vector<Tensor>& all() const { return tensors_; }
  size_t parameter_count() const { return lengths_.size(); }

  // These give an entry for each tensor. They throw ParseError.
  std::vector<Node> values(const TtkRow& row, const char* column) const;
  std::vector<Node> tuples(const TtkRow& row, const char* column) const;
  std::vector<Node> dtypes(const TtkRow& row, const char* column) const;
  std::vector<Node> plain_formats(const TtkRow& row, const char* column) const;

 private:
  std::vector<Node> flatten(std::vector<Node> entries, bool (*is_nested)(const Node&),
                            const char* column) const;

  std::vector<Tensor> tensors_;
  std::vector<size_t> lengths_;  // The length is 0 for a parameter that is no list.
};

}  // namespace opgauge
