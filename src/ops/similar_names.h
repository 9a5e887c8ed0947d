#pragma once

#include <string_view>

namespace opgauge {

// Whether this is a real entry point of CANN 9.1 whose name is one letter from one in all_ops().
inline bool is_similar_operator(std::string_view symbol) {
  return symbol == "aclnnSin" || symbol == "aclnnSinh" || symbol == "aclnnInplaceSin" ||
         symbol == "aclnnInplaceSinh";
}

}  // namespace opgauge
