#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/errors.h"
#include "formats/node.h"

// This reads a package's op-info JSON, or the definition JSON that msopgen takes.
namespace opgauge {

struct InfoTensor {
  std::string name;
  // The lists of an operator's tensors are equally long, and each position is one combination.
  std::vector<std::string> dtypes{};
  bool is_optional = false;
};

struct InfoAttribute {
  std::string name;
  std::optional<std::string> default_value{};
};

struct OpInfo {
  std::string name;
  Place place;
  std::vector<InfoTensor> inputs{};
  std::vector<InfoTensor> outputs{};
  std::vector<InfoAttribute> attributes{};
  // TTK knows the kernel by this name. It may be empty.
  std::string kernel{};
};

// The methods throw InputError.
class OpInfoFile {
 public:
  OpInfoFile(const std::string& text, std::string source);

  // An operator is read only when it is asked for, so a mistake in another is harmless.
  std::optional<OpInfo> find(const std::string& name) const;

 private:
  std::string source_;
  Node root_;
};

}  // namespace opgauge
