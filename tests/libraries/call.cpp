#include "libraries/call.h"

#include <cstring>
#include <numeric>

namespace planted {
namespace {

using aclnn::convert;

template <class T>
T from_number(Number value) {
  if constexpr (aclnn::ComplexType<T>) {
    return convert<T>(aclnn::Complex<double>{double(value.real()), double(value.imag())});
  } else {
    return cast<T>(value.real());
  }
}

void store(aclDataType dtype, void* to, Number value) {
  aclnn::visit_dtype(dtype, [&]<class T>(T) {
    const T element = from_number<T>(value);
    std::memcpy(to, &element, sizeof element);
  });
}

std::vector<int64_t> take(decltype(&aclGetViewShape) getter, const aclTensor* handle) {
  int64_t* values = nullptr;
  uint64_t count = 0;
  getter(handle, &values, &count);
  std::vector<int64_t> result(values, values + count);
  delete[] values;
  return result;
}

}  // namespace

bool is_floating(aclDataType dtype) { return aclnn::kind_of(dtype) == aclnn::Kind::kFloating; }
bool is_complex(aclDataType dtype) { return aclnn::kind_of(dtype) == aclnn::Kind::kComplex; }

Number load(aclDataType dtype, const void* from) {
  return aclnn::visit_dtype(dtype, [&]<class T>(T element) {
    std::memcpy(&element, from, sizeof element);
    if constexpr (aclnn::ComplexType<T>) {
      return Number(element.real, element.imag);
    } else {
      return Number(convert<Real>(element));
    }
  });
}

bool saturating = false;

Tensor::Tensor(const aclTensor* handle)
    : source(handle),
      shape(take(aclGetViewShape, handle)),
      strides(take(aclGetViewStrides, handle)) {
  aclGetDataType(handle, &dtype);
  aclGetViewOffset(handle, &offset);
  read_address();
}

void Tensor::read_address() {
  void* storage = nullptr;
  aclGetRawTensorAddr(source, &storage);
  data = static_cast<std::byte*>(storage) + offset * element_size();
}

int64_t Tensor::count() const {
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies<>());
}

int64_t Tensor::element_size() const { return aclnn::size_of(dtype); }

bool Tensor::is_contiguous() const {
  int64_t expected = 1;
  for (size_t axis = shape.size(); axis-- > 0; expected *= shape[axis]) {
    if (shape[axis] > 1 && strides[axis] != expected) return false;
  }
  return true;
}

std::byte* Tensor::at(int64_t index, const std::vector<int64_t>& over) const {
  int64_t place = 0;
  for (size_t back = 1; back <= shape.size() && index > 0; ++back) {
    const int64_t size = over[over.size() - back];
    const int64_t rest = index < size ? 0 : index / size;
    if (shape[shape.size() - back] > 1)
      place += (index - rest * size) * strides[shape.size() - back];
    index = rest;
  }
  return data + place * element_size();
}

void Tensor::set(int64_t index, Number value) const { store(dtype, at(index), value); }

std::vector<std::byte> Tensor::bytes() const {
  const int64_t size = element_size();
  std::vector<std::byte> packed(count() * size);
  for (int64_t i = 0; i * size < std::ssize(packed); ++i)
    std::memcpy(&packed[i * size], at(i), size);
  return packed;
}

void Tensor::set_bytes(const std::vector<std::byte>& packed) const {
  const int64_t size = element_size();
  for (int64_t i = 0; i * size < std::ssize(packed); ++i)
    std::memcpy(at(i), &packed[i * size], size);
}

void Call::rewrite(const Change& change) const {
  const size_t inputs = input_count();
  std::vector<Element> elements(out().count());
  for (int64_t i = 0; i < std::ssize(elements); ++i) {
    const auto input = [&](size_t k) {
      return k < inputs ? load(tensors[k].dtype, tensors[k].at(i, out().shape)) : Number();
    };
    const Number self = input(0);
    const Number other = input(1);
    elements[i] = {i, self, other, self.real(), other.real(), input(2).real(), {}};
  }
  run();
  for (Element& element : elements) {
    element.right = out().get(element.index);
    if (const auto value = change(*this, element)) out().set(element.index, *value);
  }
}

void Call::run_only_below(int64_t first) const {
  const int64_t size = out().element_size();
  const int64_t count = out().count();
  std::vector<std::byte> before(std::max<int64_t>(count - first, 0) * size);
  for (int64_t i = first; i < count; ++i)
    std::memcpy(&before[(i - first) * size], out().at(i), size);
  run();
  for (int64_t i = first; i < count; ++i)
    std::memcpy(out().at(i), &before[(i - first) * size], size);
}

}  // namespace planted
