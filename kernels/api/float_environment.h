#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace aclnn {

// While one lives, this thread rounds to nearest, keeps subnormals and does not trap, whatever the
// caller has set.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

#ifdef __x86_64__
  // fesetenv takes over 100 ns on x86; reading the two control registers takes a few.
  DefaultFloatEnvironment() : sse_(_mm_getcsr()) {
    asm volatile("fnstcw %0" : "=m"(x87_));
    if (differs()) load(kDefaultSse, kDefaultX87);
  }
  ~DefaultFloatEnvironment() {
    if (differs()) load(sse_, x87_);
  }

 private:
  static constexpr unsigned kDefaultSse = 0x1f80;
  static constexpr unsigned kSseStatusFlags = 0x3f;
  static constexpr unsigned short kDefaultX87 = 0x37f;

  bool differs() const { return (sse_ & ~kSseStatusFlags) != kDefaultSse || x87_ != kDefaultX87; }

  // A flag left raised would trap as soon as the caller's x87 mask is back.
  static void load(unsigned sse, unsigned short x87) {
    _mm_setcsr(sse);
    asm volatile("fnclex; fldcw %0" : : "m"(x87) : "memory");
  }

  unsigned sse_;
  unsigned short x87_ = 0;
#else
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
#endif
};

}  // namespace aclnn
