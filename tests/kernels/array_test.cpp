// These tests cover arrays and lists. The sanitizers find a member that its list did not destroy.
#include <aclnn/acl_values.h>
#include <gmock/gmock.h>

#include <array>

#include "harness.h"

namespace aclnn::test {
namespace {

template <class Handle, class T>
std::vector<T> values_in(const Handle* array, aclnnStatus (*get_size)(const Handle*, uint64_t*),
                         aclnnStatus (*get_values)(const Handle*, const T**)) {
  uint64_t size = 0;
  const T* values = nullptr;
  check(get_size(array, &size));
  check(get_values(array, &values));
  return std::vector<T>(values, values + size);
}

TEST(Arrays, KeepACopyOfTheirValues) {
  std::array<int64_t, 2> integers = {-1, INT64_MAX};
  std::array bools = {true, false, true};
  std::array floats = {0.5F};
  const aclIntArray* int_array = aclCreateIntArray(integers.data(), integers.size());
  const aclBoolArray* bool_array = aclCreateBoolArray(bools.data(), bools.size());
  const aclFloatArray* float_array = aclCreateFloatArray(floats.data(), floats.size());
  integers = {};
  bools = {};
  floats = {};
  EXPECT_THAT(values_in(int_array, aclGetIntArraySize, aclGetIntArrayValues),
              testing::ElementsAre(-1, INT64_MAX));
  EXPECT_THAT(values_in(bool_array, aclGetBoolArraySize, aclGetBoolArrayValues),
              testing::ElementsAre(true, false, true));
  EXPECT_THAT(values_in(float_array, aclGetFloatArraySize, aclGetFloatArrayValues),
              testing::ElementsAre(0.5F));
  check(aclDestroyIntArray(int_array));
  check(aclDestroyBoolArray(bool_array));
  check(aclDestroyFloatArray(float_array));
}

TEST(Arrays, AListOwnsItsTensors) {
  const std::vector<const aclTensor*> members = {
      aclCreateTensor(nullptr, 0, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, nullptr),
      nullptr};
  const aclTensorList* list = aclCreateTensorList(members.data(), members.size());
  EXPECT_EQ(values_in(list, aclGetTensorListSize, aclGetTensorListValues), members);
  check(aclDestroyTensorList(list));
}

TEST(Arrays, TheScalarsOfAListCanBeRead) {
  int16_t number = -7;
  const aclScalar* member = aclCreateScalar(&number, ACL_INT16);
  const aclScalarList* list = aclCreateScalarList(&member, 1);
  const void* value = nullptr;
  aclDataType dtype = ACL_DT_UNDEFINED;
  check(aclGetScalarValue(values_in(list, aclGetScalarListSize, aclGetScalarListValues).at(0),
                          &value, &dtype));
  EXPECT_EQ(dtype, ACL_INT16);
  EXPECT_EQ(*static_cast<const int16_t*>(value), -7);
  check(aclDestroyScalarList(list));
}

TEST(Arrays, OnlyAnEmptyOneMayBeMadeFromNull) {
  const aclIntArray* empty = aclCreateIntArray(nullptr, 0);
  EXPECT_TRUE(values_in(empty, aclGetIntArraySize, aclGetIntArrayValues).empty());
  EXPECT_TRUE(failed_with(aclGetIntArraySize(empty, nullptr), ACLNN_ERR_PARAM_NULLPTR, "size"));
  check(aclDestroyIntArray(empty));
  EXPECT_EQ(aclCreateIntArray(nullptr, 1), nullptr);
  EXPECT_EQ(aclCreateTensorList(nullptr, 1), nullptr);
}

TEST(Arrays, NullHasNoSizeAndIsSafeToDestroy) {
  uint64_t size = 0;
  EXPECT_TRUE(failed_with(aclGetTensorListSize(nullptr, &size), ACLNN_ERR_PARAM_NULLPTR, "null"));
  EXPECT_EQ(aclDestroyBoolArray(nullptr), ACLNN_SUCCESS);
  EXPECT_EQ(aclDestroyTensorList(nullptr), ACLNN_SUCCESS);
}

}  // namespace
}  // namespace aclnn::test
