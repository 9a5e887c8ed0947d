#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

// This marks a function whose loops run for every element. GCC builds it for several x86 levels and
// picks one at load time. Contraction is off, so all give the same bits.  A loop stays scalar if it
// calls a library, or branches on a flag that is the same for all its elements; make that a
// template parameter. -fopt-info-vec lists the loops that are vectorised.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define OPGAUGE_VECTORIZE \
  [[gnu::flatten, gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define OPGAUGE_VECTORIZE
#endif

// This promises that the next loop writes nothing that another of its iterations reads.
#ifdef __clang__
#define OPGAUGE_NO_OVERLAP
#else
#define OPGAUGE_NO_OVERLAP _Pragma("GCC ivdep")
#endif

namespace opgauge {

// These replace std::max and std::min, whose references can get in the vectoriser's way.
template <class T, class... Rest>
constexpr T larger(T first, Rest... rest) {
  ((first = first < T(rest) ? T(rest) : first), ...);
  return first;
}
template <class T, class... Rest>
constexpr T smaller(T first, Rest... rest) {
  ((first = T(rest) < first ? T(rest) : first), ...);
  return first;
}

// This finds the largest of 0 and some numbers that are not NaN. Doubles are compared by their
// bits, since only a reduction over integers is vectorised.
template <class Real>
class Largest {
 public:
  void add(Real value) {
    if constexpr (std::is_same_v<Key, Real>) {
      key_ = larger(key_, value);
    } else {
      key_ = larger(key_, std::bit_cast<Key>(value));
    }
  }
  Real value() const { return std::bit_cast<Real>(key_); }

 private:
  using Key = std::conditional_t<std::is_same_v<Real, double>, int64_t, Real>;
  Key key_ = 0;
};

}  // namespace opgauge
