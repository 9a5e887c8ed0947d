# The CUDA library's dispatch and thread bodies, built for the host. Needs neither nvcc nor a GPU.
include(${PROJECT_SOURCE_DIR}/kernels/cuda/sources.cmake)

add_library(aclnn_cuda_on_host INTERFACE)
target_include_directories(aclnn_cuda_on_host INTERFACE . ${PROJECT_SOURCE_DIR}/kernels)
# Elements are moved as words.
target_compile_options(aclnn_cuda_on_host INTERFACE -fno-strict-aliasing)

aclnn_add_library(aclnn_cuda_emulated
  emulated_runtime.cpp ${PROJECT_SOURCE_DIR}/kernels/common/synchronous_streams.cpp
  ${ACLNN_CUDA_HOST_SOURCES} ${ACLNN_CUDA_KERNEL_SOURCES})
target_link_libraries(aclnn_cuda_emulated PRIVATE aclnn_cuda_on_host)
# Compiling takes longer than running, so little is optimized.
if(NOT OPGAUGE_SANITIZE)
  target_compile_options(aclnn_cuda_emulated PRIVATE -O1)
endif()

# Index math and element math, called directly.
opgauge_add_test(cuda_internals_test
  SOURCES
    indexing_test.cpp
    math_test.cpp
    ${PROJECT_SOURCE_DIR}/kernels/cuda/layout.cpp
  LIBRARIES aclnn_cuda_on_host kernel_harness aclnn_cuda_emulated)

# What the operators' suites need to run on a CUDA library, and those that only it has.
add_library(cuda_suites OBJECT main.cpp paths_test.cpp)
target_link_libraries(cuda_suites PUBLIC kernel_harness)
target_compile_options(cuda_suites PRIVATE -O0)
opgauge_compile_by_folder(cuda_suites)

function(add_operator_suites name library)
  add_executable(${name}_test)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/bin)
  target_link_libraries(${name}_test PRIVATE cuda_suites operator_suites ${library})
  add_test(NAME ${name}.operators COMMAND ${name}_test ${ARGN})
  set_tests_properties(${name}.operators PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 600)
endfunction()

# Emulating 2^32 elements takes too long; indexing_test.cpp runs the blocks at the seams instead.
add_operator_suites(cuda_emulated aclnn_cuda_emulated
  --gtest_filter=-Output.MayHoldMoreThan32BitsOfElements)

if(NOT TARGET aclnn_cuda)
  return()
endif()

add_operator_suites(cuda_gpu aclnn_cuda)
set_tests_properties(cuda_gpu.operators PROPERTIES SKIP_REGULAR_EXPRESSION "^aclInit: cudaGetDeviceCount")

add_test(NAME cuda.says_why_there_is_no_device COMMAND cuda_gpu_test)
set_tests_properties(cuda.says_why_there_is_no_device PROPERTIES
  ENVIRONMENT CUDA_VISIBLE_DEVICES=-1
  PASS_REGULAR_EXPRESSION "^aclInit: [^\n]*(LD_LIBRARY_PATH|CUDA_VISIBLE_DEVICES)\n$")

add_test(NAME cuda.exports
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:aclnn_cuda>
          -DINCLUDE=$<TARGET_PROPERTY:aclnn_headers,INTERFACE_INCLUDE_DIRECTORIES>
          -P ${CMAKE_CURRENT_SOURCE_DIR}/../check_exports.cmake)
