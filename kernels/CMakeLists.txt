cmake_minimum_required(VERSION 3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(aclnn LANGUAGES CXX)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/../cmake/Defaults.cmake)

option(ACLNN_BUILD_CPU "Build libaclnn_cpu.so, which needs Highway" ON)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_library(aclnn_headers INTERFACE)
target_include_directories(aclnn_headers INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)

add_library(aclnn_api OBJECT
  api/arguments.cpp
  api/array.cpp
  api/dtype.cpp
  api/error.cpp
  api/executor.cpp
  api/job.cpp
  api/overlap.cpp
  api/runtime_device.cpp
  api/runtime_memory.cpp
  api/runtime_stream.cpp
  api/scalar.cpp
  api/tensor.cpp
  api/ops/compare.cpp
  api/ops/lerp.cpp
  api/ops/sequence.cpp
  api/ops/sinc.cpp
  common/linspace.cpp)
target_include_directories(aclnn_api PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(aclnn_api PUBLIC aclnn_headers)
opgauge_compile_by_folder(aclnn_api)

# aclnn_add_library(NAME source...)
# The library is the entry points plus sources that implement api/device.h. It exports only acl*,
# binds to its own symbols so that two can be loaded together, and stays mapped after dlclose
# because its worker threads outlive it.
function(aclnn_add_library name)
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/api/exports.map)
  add_library(${name} SHARED ${ARGN})
  target_link_libraries(${name} PUBLIC aclnn_headers PRIVATE aclnn_api)
  target_link_options(${name} PRIVATE
    LINKER:--version-script=${exports} LINKER:-Bsymbolic LINKER:-z,defs LINKER:-z,nodelete)
  set_target_properties(${name} PROPERTIES LINK_DEPENDS ${exports})
  opgauge_make_portable(${name})
endfunction()

if(ACLNN_BUILD_CPU)
  add_subdirectory(cpu)
endif()
add_subdirectory(cuda)
add_subdirectory(torch)
