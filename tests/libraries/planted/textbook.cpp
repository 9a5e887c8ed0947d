// These are the textbook formulas, with each step rounded.
#include "libraries/planted/textbook.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numbers>
#include <span>
#include <string_view>

namespace planted {
namespace {

constexpr Real kPi = std::numbers::pi_v<Real>;

template <class T>
Number complex_sinc(Number z) {
  const std::complex<T> t = std::complex<T>(z) * static_cast<T>(kPi);
  return z == Real(0) ? 1 : Number(std::sin(t) / t);
}

aclDataType working_dtype(const Call& call, const Style& style) {
  const aclDataType own = call.dtype();
  if (is_floating(own)) return own == ACL_DOUBLE || style.in_own_type ? own : ACL_FLOAT;
  if (call.op != "Linspace") return ACL_FLOAT;
  if (style.small_integers_in_fp16 && aclnn::size_of(own) <= 2) return ACL_FLOAT16;
  return own == ACL_INT64 && !style.in_own_type ? ACL_DOUBLE : ACL_FLOAT;
}

template <class R>
R mix(aclDataType type, R a, R b, R t) {
  return as(type, as(type, a * as(type, 1 - t)) + as(type, b * t));
}

// This is the call's evenly spaced sequence.
template <class R>
class Ramp {
 public:
  Ramp(const Call& call, aclDataType type)
      : type_(type),
        intervals_(call.out().count() - 1),
        start_(static_cast<R>(as(type, call.scalars[0].value))),
        end_(static_cast<R>(as(type, call.scalars[1].value))),
        step_(intervals_ <= 0 ? 0 : as(type, as(type, end_ - start_) / R(intervals_))) {}

  R by_steps(int64_t index) const { return as(type_, start_ + as(type_, R(index) * step_)); }

  R by_products(int64_t index) const {
    return mix(type_, start_, end_, index == 0 ? 0 : as(type_, R(index) / R(intervals_)));
  }

  // The first 64 terms of a block come from the nearer end. Six doublings make the other 4,032.
  R by_doubling(int64_t index) const {
    constexpr int64_t kFirst = 64;
    constexpr int64_t kBlock = kFirst << 6;
    const bool is_late = 2 * index > intervals_;
    const int64_t place = is_late ? intervals_ - index : index;
    const R step = is_late ? -step_ : step_;
    const int64_t seed = place - place % kBlock + place % kFirst;
    R term = as(type_, (is_late ? end_ : start_) + as(type_, R(seed) * step));
    for (int64_t span = kFirst; span < kBlock; span *= 2) {
      if ((place & span) != 0) term = as(type_, term + as(type_, R(span) * step));
    }
    return term;
  }

 private:
  aclDataType type_;
  int64_t intervals_;
  R start_;
  R end_;
  R step_;
};

// This hands `use` the call's formula, as a function of the three inputs and the index. The inputs
// are real; R must hold them exactly.
template <class R, class Use>
void with_formula(const Call& call, const Style& style, Use use) {
  const aclDataType type = working_dtype(call, style);
  const bool has_scalar = !call.scalars.empty();
  if (call.op.starts_with("Lerp")) {
    const auto scalar = static_cast<R>(has_scalar ? as(type, call.scalar()) : 0);
    return use([=](R self, R end, R weights, int64_t) {
      const R weight = has_scalar ? scalar : weights;
      if (style.two_products) return mix(type, self, end, weight);
      return as(type, self + as(type, weight * as(type, end - self)));
    });
  }
  if (call.op == "Linspace") {
    return use([=, ramp = Ramp<R>(call, type)](R, R, R, int64_t index) {
      if (style.doubles && type != ACL_DOUBLE) return ramp.by_doubling(index);
      return style.two_products ? ramp.by_products(index) : ramp.by_steps(index);
    });
  }
  if (call.op == "LogSpace") {
    return use([=, ramp = Ramp<R>(call, type), base = as(type, call.base)](R, R, R, int64_t index) {
      return R(as(type, std::pow(base, double(ramp.by_steps(index)))));
    });
  }
  if (call.op == "Sinc") {
    const bool stays_integer = call.in_place && !is_floating(call.dtype());
    return use([=, pi = as(type, R(kPi))](R x, R, R, int64_t) {
      if (x == 0 || stays_integer) return R(x == 0);
      const R t = as(type, pi * as(type, x));
      if (std::abs(t) > style.largest_angle && type != ACL_DOUBLE) return 0 * t + 1;
      return as(type, as(type, std::sin(double(t))) / t);
    });
  }
  const aclDataType common = common_dtype(call);
  const auto scalar = static_cast<R>(has_scalar ? as(common, call.scalar()) : 0);
  const std::string_view relation = std::string_view(call.op).substr(0, 2);
  const bool negates = relation == "Ne";
  const bool less = relation[0] == 'L';
  const bool greater = relation[0] == 'G';
  const bool equal = relation[1] != 't';
  use([=](R self, R other, R, int64_t) {
    const R a = as(common, self);
    const R b = has_scalar ? scalar : as(common, other);
    return R(((less & (a < b)) | (greater & (a > b)) | (equal & (a == b))) != negates);
  });
}

// The tensor's elements in the row-major order of `over`, a row at a time.
template <class Visitor>
void for_each_address(const Tensor& tensor, const Tensor& over, Visitor visit) {
  const int64_t count = over.count();
  const int64_t length = over.shape.empty() ? 1 : over.shape.back();
  const bool repeats = tensor.shape.empty() || tensor.shape.back() == 1;
  const int64_t pitch = repeats ? 0 : tensor.strides.back() * tensor.element_size();
  for (int64_t first = 0; first < count; first += length) {
    std::byte* row = tensor.at(first, over.shape);
    for (int64_t i = 0; i < length; ++i) visit(first + i, row + i * pitch);
  }
}

// This does what Call::rewrite(textbook) does for real inputs, many times faster.
template <class R>
void run_real(const Call& call, const Style& style) {
  static std::array<std::vector<R>, 3> columns;
  const Tensor& out = call.out();
  for (std::vector<R>& column : columns) column.resize(out.count());
  for (size_t k = 0; k < call.input_count(); ++k) {
    aclnn::visit_dtype(call.tensors[k].dtype, [&]<class T>(T element) {
      for_each_address(call.tensors[k], out, [&](int64_t i, const std::byte* address) {
        std::memcpy(&element, address, sizeof element);
        columns[k][i] = aclnn::convert<R>(element);
      });
    });
  }
  call.run();
  std::vector<R>& results = columns[0];
  with_formula<R>(call, style, [&](const auto formula) {
    for (int64_t i = 0; i < std::ssize(results); ++i) {
      results[i] = formula(columns[0][i], columns[1][i], columns[2][i], i);
    }
  });
  aclnn::visit_dtype(out.dtype, [&]<class T>(T) {
    for_each_address(out, out, [&](int64_t i, std::byte* address) {
      const T element = cast<T>(results[i]);
      std::memcpy(address, &element, sizeof element);
    });
  });
}

bool has_complex_input(const Call& call) {
  const auto inputs = std::span(call.tensors).first(call.input_count());
  return std::ranges::any_of(inputs, is_complex, &Tensor::dtype);
}

}  // namespace

aclDataType common_dtype(const Call& call) {
  if (call.scalars.empty()) return *aclnn::promote(call.dtype(), call.tensors[1].dtype);
  if (is_floating(call.dtype())) return call.dtype();
  const aclDataType scalar = call.scalars.front().dtype;
  return is_floating(scalar) ? ACL_FLOAT : *aclnn::promote(call.dtype(), scalar);
}

Number textbook(const Call& call, const Element& element) {
  return textbook_in({.in_own_type = true}, call, element);
}

Number textbook_in(const Style& style, const Call& call, const Element& element) {
  Number result;
  if (!has_complex_input(call)) {
    with_formula<Real>(call, style, [&](const auto formula) {
      result = formula(element.a, element.b, element.weight, element.index);
    });
  } else if (call.op == "Sinc") {
    result = call.dtype() == ACL_COMPLEX64 ? complex_sinc<float>(element.self)
                                           : complex_sinc<double>(element.self);
  } else {
    const aclDataType type = common_dtype(call);
    const bool equal = as(type, element.a) == as(type, element.b) &&
                       as(type, element.self.imag()) == as(type, element.other.imag());
    result = equal == (call.op == "EqTensor");
  }
  return result;
}

void run_textbook(const Call& call) { run_textbook_in({.in_own_type = true}, call); }

void run_textbook_in(const Style& style, const Call& call) {
  if (has_complex_input(call)) {
    return call.rewrite([&](const Call&, const Element& e) { return textbook_in(style, call, e); });
  }
  const auto is_wide = [](aclDataType type) { return type == ACL_INT64 || type == ACL_UINT64; };
  const bool needs_long_double = std::ranges::any_of(call.tensors, is_wide, &Tensor::dtype) ||
                                 std::ranges::any_of(call.scalars, is_wide, &Scalar::dtype);
  needs_long_double ? run_real<Real>(call, style) : run_real<double>(call, style);
}

}  // namespace planted
