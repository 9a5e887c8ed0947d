#include "api/tensor.h"

#include <algorithm>

#include "aclnn/acl_meta.h"
#include "api/error.h"

namespace aclnn {
namespace {

void require(const auto* pointer, const char* name) {
  require_pointer(pointer, name, ACLNN_ERR_PARAM_NULLPTR);
}

std::vector<int64_t> row_major_strides(const std::vector<int64_t>& shape) {
  std::vector<int64_t> strides(shape.size());
  uint64_t stride = 1;  // It is unsigned, since it may wrap for a shape that operators refuse.
  for (size_t dim = shape.size(); dim-- > 0;) {
    strides[dim] = static_cast<int64_t>(stride);
    stride *= std::max<int64_t>(shape[dim], 1);
  }
  return strides;
}

aclnnStatus get_array(const char* entry_point, const aclTensor* tensor,
                      std::vector<int64_t> aclTensor::* member, int64_t** values, uint64_t* count) {
  return aclnn_call(entry_point, [&] {
    require(tensor, "tensor");
    require(values, "values");
    require(count, "count");
    const std::vector<int64_t>& array = tensor->*member;
    *values = new int64_t[array.size()];
    *count = array.size();
    std::ranges::copy(array, *values);
  });
}

template <class T>
aclnnStatus get_field(const char* entry_point, const aclTensor* tensor, T aclTensor::* member,
                      T* result, const char* result_name) {
  return aclnn_call(entry_point, [&] {
    require(tensor, "tensor");
    require(result, result_name);
    *result = tensor->*member;
  });
}

}  // namespace
}  // namespace aclnn

using namespace aclnn;

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                           const int64_t* stride, int64_t offset, aclFormat format,
                           const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData) {
  aclTensor* tensor = nullptr;
  aclnn_call(__func__, [&] {
    if (viewDimsNum > 0) require(viewDims, "viewDims");
    if (storageDimsNum > 0) require(storageDims, "storageDims");
    const std::vector<int64_t> shape(viewDims, viewDims + viewDimsNum);
    tensor = new aclTensor{
        .shape = shape,
        .strides = stride == nullptr ? row_major_strides(shape)
                                     : std::vector<int64_t>(stride, stride + viewDimsNum),
        .storage_shape = std::vector<int64_t>(storageDims, storageDims + storageDimsNum),
        .offset = offset,
        .dtype = dataType,
        .format = format,
        .data = tensorData};
  });
  return tensor;
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) {
  delete tensor;
  return ACLNN_SUCCESS;
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** values, uint64_t* count) {
  return get_array(__func__, tensor, &aclTensor::shape, values, count);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** values, uint64_t* count) {
  return get_array(__func__, tensor, &aclTensor::storage_shape, values, count);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** values, uint64_t* count) {
  return get_array(__func__, tensor, &aclTensor::strides, values, count);
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return get_field(__func__, tensor, &aclTensor::offset, offset, "offset");
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return get_field(__func__, tensor, &aclTensor::format, format, "format");
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  return get_field(__func__, tensor, &aclTensor::dtype, dataType, "dataType");
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr) {
  return get_field(__func__, tensor, &aclTensor::data, addr, "addr");
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr) {
  return aclnn_call(__func__, [&] {
    require(tensor, "tensor");
    tensor->data = addr;
  });
}
