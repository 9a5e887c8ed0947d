#include "api/array.h"

#include "aclnn/acl_values.h"
#include "api/error.h"

namespace aclnn {
namespace {

template <class Handle, class T>
Handle* create_array(const char* entry_point, const T* value, uint64_t size) {
  Handle* array = nullptr;
  aclnn_call(entry_point, [&] {
    if (size > 0) require_pointer(value, "value", ACLNN_ERR_PARAM_NULLPTR);
    array = new Handle({value, size});
  });
  return array;
}

aclnnStatus destroy_array(const auto* array) {
  delete array;
  return ACLNN_SUCCESS;
}

aclnnStatus destroy_list(const auto* list, auto destroy_member) {
  if (list != nullptr) std::ranges::for_each(list->values(), destroy_member);
  return destroy_array(list);
}

aclnnStatus get_size(const char* entry_point, const auto* array, uint64_t* size) {
  return aclnn_call(entry_point, [&] {
    require_pointer(array, "the array or list", ACLNN_ERR_PARAM_NULLPTR);
    require_pointer(size, "size", ACLNN_ERR_PARAM_NULLPTR);
    *size = array->values().size();
  });
}

template <class T>
aclnnStatus get_values(const char* entry_point, const Array<T>* array, const T** values) {
  return aclnn_call(entry_point, [&] {
    require_pointer(array, "the array or list", ACLNN_ERR_PARAM_NULLPTR);
    require_pointer(values, "values", ACLNN_ERR_PARAM_NULLPTR);
    *values = array->values().data();
  });
}

}  // namespace
}  // namespace aclnn

using namespace aclnn;

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  return create_array<aclIntArray>(__func__, value, size);
}

aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return destroy_array(array); }

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) {
  return get_size(__func__, array, size);
}

aclnnStatus aclGetIntArrayValues(const aclIntArray* array, const int64_t** values) {
  return get_values(__func__, array, values);
}

aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return create_array<aclBoolArray>(__func__, value, size);
}

aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return destroy_array(array); }

aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) {
  return get_size(__func__, array, size);
}

aclnnStatus aclGetBoolArrayValues(const aclBoolArray* array, const bool** values) {
  return get_values(__func__, array, values);
}

aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return create_array<aclFloatArray>(__func__, value, size);
}

aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return destroy_array(array); }

aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) {
  return get_size(__func__, array, size);
}

aclnnStatus aclGetFloatArrayValues(const aclFloatArray* array, const float** values) {
  return get_values(__func__, array, values);
}

aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  return create_array<aclTensorList>(__func__, value, size);
}

aclnnStatus aclDestroyTensorList(const aclTensorList* list) {
  return destroy_list(list, aclDestroyTensor);
}

aclnnStatus aclGetTensorListSize(const aclTensorList* list, uint64_t* size) {
  return get_size(__func__, list, size);
}

aclnnStatus aclGetTensorListValues(const aclTensorList* list, const aclTensor* const** values) {
  return get_values(__func__, list, values);
}

aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  return create_array<aclScalarList>(__func__, value, size);
}

aclnnStatus aclDestroyScalarList(const aclScalarList* list) {
  return destroy_list(list, aclDestroyScalar);
}

aclnnStatus aclGetScalarListSize(const aclScalarList* list, uint64_t* size) {
  return get_size(__func__, list, size);
}

aclnnStatus aclGetScalarListValues(const aclScalarList* list, const aclScalar* const** values) {
  return get_values(__func__, list, values);
}
