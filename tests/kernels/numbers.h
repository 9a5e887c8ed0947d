// The tests' own arithmetic on element types, which shares nothing with the library's.
#pragma once

#include <acl/acl.h>

#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#define MPFR_USE_NO_MACRO
#include <mpfr.h>

namespace aclnn::test {

// Holds every real element exactly, 64-bit integers included.
using Number = long double;
using Numbers = std::vector<Number>;
using DTypes = std::vector<aclDataType>;
using Random = std::mt19937_64;

constexpr Number kInf = std::numeric_limits<Number>::infinity();
constexpr Number kNan = std::numeric_limits<Number>::quiet_NaN();

inline const DTypes kNarrowFloats = {ACL_FLOAT16, ACL_BF16, ACL_FLOAT};
inline const DTypes kFloats = {ACL_FLOAT16, ACL_BF16, ACL_FLOAT, ACL_DOUBLE};
inline const DTypes kReals = {ACL_BOOL,  ACL_UINT8,   ACL_INT8, ACL_INT16, ACL_INT32,
                              ACL_INT64, ACL_FLOAT16, ACL_BF16, ACL_FLOAT, ACL_DOUBLE};

bool is_float(aclDataType dtype);
bool is_complex(aclDataType dtype);

// For a complex type these three go by its parts.
Number largest(aclDataType dtype);
Number ulp(aclDataType dtype, Number value);
Number round_to(aclDataType dtype, Number value);

// For real types. A bool decodes to its byte.
Number decode(aclDataType dtype, uint64_t bits);
uint64_t encode(aclDataType dtype, Number value);

// 0 for a matching NaN or overflow, and infinity for a mismatched one.
Number ulp_error(aclDataType dtype, Number result, Number exact);

// Whether both are NaN, or equal with the same sign.
bool identical(Number a, Number b);

Numbers special_values(aclDataType dtype);
Numbers random_patterns(aclDataType dtype, size_t count, Random& random);
Numbers random_uniform(aclDataType dtype, size_t count, Number limit, Random& random);
Numbers all_patterns(aclDataType half_type);

// An MPFR number wide enough for sums of products of fp32 values to be exact.
class Exact {
 public:
  explicit Exact(Number value, mpfr_prec_t precision = 640);
  ~Exact() { mpfr_clear(&value_); }
  Exact(const Exact&) = delete;
  Exact& operator=(const Exact&) = delete;

  mpfr_ptr get() { return &value_; }
  Number number() const { return mpfr_get_ld(&value_, MPFR_RNDN); }

 private:
  __mpfr_struct value_{};
};

}  // namespace aclnn::test
